-- Takes a node with the fewest free neighbours, again and again. Its flaw: it never takes one back.

local function gathered(g)
  local free, taken = scg.nodes(g), {}
  while #free > 0 do
    local fewest
    for _, v in ipairs(free) do
      local near = scg.intersection(scg.insert(scg.neighbours(g, v), v), free)
      if not fewest or #near < #fewest.near then fewest = { node = v, near = near } end
    end
    table.insert(taken, fewest.node)
    free = scg.difference(free, fewest.near)
  end
  return taken
end

local function ring(nodes)
  local edges = {}
  for v = 1, nodes do edges[v] = { v - 1, v % nodes } end
  return scg.make_graph(nodes, edges)
end

return {
  propose = function(p)
    local g = p.given.g or ring(math.random(5, 12))
    return { g = not p.given.g and g or nil, k = not p.given.k and #gathered(g) or nil }
  end,
  position = function(p)
    return #gathered(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["IndependentSet.s"] = function(p)
    local found = gathered(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
