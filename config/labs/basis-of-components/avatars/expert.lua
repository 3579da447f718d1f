-- Takes a node from each component in the opponent's basis. Forced to attack, it picks a graph in
-- which the second component is not node 1.

return {
  position = function() return "verifier" end,
  ["ComponentBasis.g"] = function()
    return { nodes = 3, edges = { { 0, 1 }, { 1, 0 }, { 2, 0 } } }
  end,
  ["ComponentBasis.n"] = function() return 1 end,
  ["BasisSize.s"] = function(p)
    if p.role == "falsifier" then return scg.sources(p.bindings.g) end
    return scg.representatives(p.bindings.g, p.history[#p.history].value)
  end,
}
