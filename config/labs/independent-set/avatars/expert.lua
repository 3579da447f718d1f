-- Exact. A node or one of its neighbours is in some largest set, so try each for the node that
-- has the fewest.

local function best_of(around, free)
  local choices
  for _, v in ipairs(free) do
    local near = scg.intersection(around[v], free)
    if #near <= 2 then
      choices = { v } -- with one neighbour at most, taking it is never wrong
      break
    end
    if not choices or #near < #choices then choices = near end
  end
  local best = {}
  for _, v in ipairs(choices or {}) do
    local found = scg.append(best_of(around, scg.difference(free, around[v])), v)
    if #found > #best then best = found end
  end
  return best
end

local cache = {}

local function largest(g)
  if not cache[g] then
    local around = {}
    for v = 0, g.nodes - 1 do around[v] = scg.insert(scg.neighbours(g, v), v) end
    cache[g] = best_of(around, scg.nodes(g))
  end
  return cache[g]
end

-- Node 0 has the least degree, but its neighbours are the largest set. The rest are a clique.
local function trap(size)
  local edges = {}
  for u = 1, 2 * size do
    if u <= size then edges[#edges + 1] = { 0, u } end
    for v = math.max(u, size) + 1, 2 * size do edges[#edges + 1] = { u, v } end
  end
  return scg.make_graph(2 * size + 1, edges)
end

return {
  propose = function(p)
    local g = p.given.g or trap(math.random(3, 7))
    return { g = not p.given.g and g or nil, k = not p.given.k and #largest(g) or nil }
  end,
  position = function(p)
    return #largest(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["IndependentSet.s"] = function(p)
    local found = largest(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
