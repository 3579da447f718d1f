-- Plays minimax four variables deep. Its flaw: it takes a formula that is not lost by then for
-- true, so it walks into traps that spring later.

local HORIZON = 4

local function survives(f, depth)
  if scg.has_empty_clause(f) then return false end
  if depth == 0 or #f.clauses == 0 then return true end
  local v = scg.outermost_variable(f)
  local first = survives(scg.simplify(f, { v }), depth - 1)
  if first ~= scg.is_universal(f, v) then return first end
  return survives(scg.simplify(f, { -v }), depth - 1)
end

return {
  propose = function()
    local f = { variables = 6, clauses = {}, prefix = {} }
    for v = 1, 6 do
      f.prefix[v] = { v % 2 == 1 and "forall" or "exists", { v } }
      f.clauses[v] = { math.random(6), 2 * math.random(3) * (v % 2 == 1 and 1 or -1) }
    end
    return { f = f }
  end,

  position = function(p) return survives(p.params.f, HORIZON) and "verifier" or "falsifier" end,

  value = function(p)
    local v, defending = p.bindings.v, p.point == "Valid.defence"
    return survives(scg.simplify(p.bindings.f, { v }), HORIZON - 1) == defending and v or -v
  end,
}
