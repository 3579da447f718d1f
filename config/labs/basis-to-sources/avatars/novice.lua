-- Denies the reduction, and offers a ring as its counterexample. Its flaw: it sees that a ring
-- needs one node and has no source, and forgets that sources are counted after it is shrunk.

return {
  position = function() return "falsifier" end,
  branch = function() return "left" end,

  ["BasisToSources.g"] = function()
    local ring = { nodes = math.random(2, 6), edges = {} }
    for v = 1, ring.nodes do ring.edges[v] = { v - 1, v % ring.nodes } end
    return ring
  end,
  ["BasisToSources.n"] = function() return 1 end,
  ["BasisSize.s"] = function(p) return scg.range(p.bindings.n) end,
  ["SourceCount.s"] = function(p) return scg.range(p.bindings.m) end,
  ["SourceCount.v"] = function() return 0 end,
}
