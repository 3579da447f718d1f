-- Adds nodes that fit, the busiest first. Its flaw: a busy node's neighbours may all be strangers.

local function around_the_hub(g)
  local order, clique = scg.range(g.nodes), {}
  table.sort(order, function(u, v) return scg.degree(g, u) > scg.degree(g, v) end)
  for _, v in ipairs(order) do
    if scg.is_clique(g, scg.append(clique, v)) then table.insert(clique, v) end
  end
  return clique
end

return {
  propose = function(p)
    local g = p.given.g or scg.make_graph(math.random(3, 6), { { 0, 1 }, { 1, 2 }, { 0, 2 } })
    return { g = not p.given.g and g or nil, k = not p.given.k and #around_the_hub(g) or nil }
  end,
  position = function(p)
    return #around_the_hub(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["Clique.s"] = function(p)
    local found = around_the_hub(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
