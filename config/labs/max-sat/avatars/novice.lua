-- Gives each variable the sign that it has more often. Its flaw: it decides each variable alone, as
-- if the clauses did not tie them together.

local function majority(f)
  local count, s = {}, {}
  for _, clause in ipairs(f.clauses) do
    for _, literal in ipairs(clause) do count[literal] = (count[literal] or 0) + 1 end
  end
  for v = 1, f.variables do
    if (count[v] or 0) > (count[-v] or 0) then s[#s + 1] = v end
  end
  return s
end

local function reached(f) return scg.satisfied_count(f, majority(f)) end

local function small_formula()
  local function either_sign(v) return math.random(2) == 1 and v or -v end
  local clauses = {}
  for c = 1, 7 do clauses[c] = { either_sign(math.random(2)), either_sign(math.random(3, 4)) } end
  return { variables = 4, clauses = clauses }
end

return {
  propose = function(p)
    local f = p.given.f or small_formula()
    local claim = { f = f, x = p.family == "MaxSat" and reached(f) or nil }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p)
    local wanted = p.family == "MaxSat" and p.params.x or #p.params.f.clauses
    return reached(p.params.f) == wanted and "verifier" or "falsifier"
  end,

  value = function(p) return majority(p.params.f) end,
}
