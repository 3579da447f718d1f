-- Needs no search: it reads its witness off the one that the opponent has just shown.

-- Each node's literal and clause, in the order of the nodes.
local function places(f)
  local found = {}
  for i, clause in ipairs(f.clauses) do
    for _, literal in ipairs(clause) do found[#found + 1] = { clause = i, literal = literal } end
  end
  return found
end

return {
  position = function() return "verifier" end,

  -- Forced to attack, it picks a formula whose first literals clash.
  ["SatToIndependent.f"] = function()
    return { variables = 2, clauses = { { -1, 2 }, { 1, 2 } } }
  end,
  ["SatToIndependent.iff1"] = function() return "left" end,

  ["Satisfiable.s"] = function(p)
    if p.role == "falsifier" then return { 2 } end
    local all, made_true = places(p.bindings.f), {}
    for _, node in ipairs(p.history[#p.history].value) do
      if all[node + 1].literal > 0 then table.insert(made_true, all[node + 1].literal) end
    end
    return made_true
  end,

  ["IndependentSet.s"] = function(p)
    local is_true, picked = {}, {}
    for _, variable in ipairs(p.history[#p.history].value) do is_true[variable] = true end
    for i, place in ipairs(places(p.history[1].value)) do
      if (place.literal > 0) == (is_true[math.abs(place.literal)] == true) then
        picked[place.clause] = i - 1
      end
    end
    return picked
  end,
}
