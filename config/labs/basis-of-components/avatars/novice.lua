-- Reads the reduction backwards, and so offers two nodes that shrink to one.

return {
  position = function() return "falsifier" end,
  ["ComponentBasis.g"] = function() return { nodes = 2, edges = { { 0, 1 }, { 1, 0 } } } end,
  ["ComponentBasis.n"] = function() return 2 end,
  ["BasisSize.s"] = function(p) return scg.range(p.bindings.n) end,
}
