-- Takes each clause's first literal. Its flaw: two of those may contradict each other.

return {
  position = function() return "verifier" end,
  ["SatToIndependent.f"] = function() return { variables = 2, clauses = { { 1 }, { 2 } } } end,
  ["SatToIndependent.iff1"] = function() return "left" end,
  ["Satisfiable.s"] = function(p) return scg.variables(p.bindings.f) end,
  ["IndependentSet.s"] = function(p)
    local picked, node = {}, 0
    for i, clause in ipairs(p.history[1].value.clauses) do
      picked[i], node = node, node + #clause
    end
    return picked
  end,
}
