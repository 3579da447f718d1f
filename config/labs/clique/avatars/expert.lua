-- Exact, by branch and bound: a clique is given up once all its candidates could not lift it past
-- the best so far.

local cache = {}

local function largest(g)
  if cache[g] then return cache[g] end
  local around, best = {}, {}
  for v = 0, g.nodes - 1 do around[v] = scg.neighbours(g, v) end
  local function grow(clique, candidates)
    if #clique > #best then best = clique end
    while #clique + #candidates > #best do
      local v = table.remove(candidates)
      grow(scg.append(clique, v), scg.intersection(candidates, around[v]))
    end
  end
  grow({}, scg.range(g.nodes))
  cache[g] = best
  return best
end

local function half_of_all_edges(nodes)
  local edges = {}
  for v = 1, nodes - 1 do
    for u = 0, v - 1 do
      if math.random() < 0.5 then edges[#edges + 1] = { u, v } end
    end
  end
  return scg.make_graph(nodes, edges)
end

return {
  propose = function(p)
    local g = p.given.g or half_of_all_edges(math.random(12, 16))
    return { g = not p.given.g and g or nil, k = not p.given.k and #largest(g) or nil }
  end,
  position = function(p)
    return #largest(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["Clique.s"] = function(p)
    local found = largest(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
