-- Believes that a formula which cannot be satisfied refutes the reduction.
-- Both sides are then false.

return {
  position = function() return "falsifier" end,
  ["SatToIndependent.f"] = function() return { variables = 1, clauses = { { -1 }, { 1 } } } end,
  ["SatToIndependent.iff1"] = function() return "right" end,
  ["Satisfiable.s"] = function() return {} end,
  ["IndependentSet.s"] = function(p) return scg.range(p.bindings.k) end,
}
