-- Exact, by a bounded search tree: a cover has the busiest node, or else all of its neighbours.

local cache = {}

local function smallest(g)
  if cache[g] then return cache[g] end
  local best = scg.nodes(g)
  local function search(cover)
    if #cover >= #best then return end
    local busiest, open = nil, {}
    for _, v in ipairs(scg.difference(scg.nodes(g), cover)) do
      local others = scg.difference(scg.neighbours(g, v), scg.insert(cover, v))
      if #others > #open then busiest, open = v, others end
    end
    if not busiest then
      best = cover
      return
    end
    search(scg.insert(cover, busiest))
    if #open > 1 then search(scg.union(cover, open)) end
  end
  search({})
  cache[g] = best
  return best
end

-- A tree, where the busiest node is often a poor choice.
local function random_tree(nodes)
  local edges = {}
  for v = 1, nodes - 1 do edges[v] = { math.random(0, v - 1), v } end
  return scg.make_graph(nodes, edges)
end

return {
  propose = function(p)
    local g = p.given.g or random_tree(math.random(12, 18))
    return { g = not p.given.g and g or nil, k = not p.given.k and #smallest(g) or nil }
  end,
  position = function(p)
    return #smallest(p.params.g) <= p.params.k and "verifier" or "falsifier"
  end,
  ["VertexCover.s"] = function(p)
    local needed = smallest(p.bindings.g)
    local spare = scg.difference(scg.nodes(p.bindings.g), needed)
    return scg.slice(scg.concat(needed, spare), 0, p.bindings.k)
  end,
}
