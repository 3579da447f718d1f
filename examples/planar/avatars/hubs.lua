-- Removes the busiest nodes. Its flaw: it cannot test planarity, and always believes the claim.
return {
  position = function() return "verifier" end,
  ["Planar.gone"] = function(p)
    local g = p.bindings.g
    local order = scg.range(g.nodes)
    table.sort(order, function(u, v) return scg.degree(g, u) > scg.degree(g, v) end)
    return scg.slice(order, 0, p.bindings.k)
  end,
}
