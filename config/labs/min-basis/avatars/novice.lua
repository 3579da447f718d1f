-- Counts the nodes that no edge enters. Its flaw: a cycle that nothing leads into needs a node of
-- the basis too, though every node on it has an edge coming in.

local cache = {}

-- All the nodes, those without an incoming edge first, and how many those are.
local function ranking(g)
  if not cache[g] then
    local entered, first, rest = {}, {}, {}
    for _, edge in ipairs(g.edges) do entered[edge[2]] = true end
    for v = 0, g.nodes - 1 do table.insert(entered[v] and rest or first, v) end
    cache[g] = { count = #first, nodes = table.move(rest, 1, #rest, #first + 1, first) }
  end
  return cache[g]
end

return {
  propose = function(p)
    if p.given.g then return { n = ranking(p.given.g).count } end
    local g = { nodes = 6, edges = {} }
    for i = 1, 6 do g.edges[i] = { math.random(0, 5), math.random(0, 5) } end
    return { g = g, n = not p.given.n and ranking(g).count or nil }
  end,

  position = function(p)
    local spare = p.params.n - ranking(p.params.g).count
    return (spare == 0 or spare > 0 and p.family == "BasisSize") and "verifier" or "falsifier"
  end,

  ["MinBasisSize.and1"] = function(p)
    return p.params.n > ranking(p.params.g).count and "right" or "left"
  end,

  ["MinBasisSize.k"] = function(p) return ranking(p.params.g).count end,

  ["BasisSize.s"] = function(p)
    local g, n = p.bindings.g, p.bindings.n
    return n <= g.nodes and table.move(ranking(g).nodes, 1, n, 1, {}) or nil
  end,
}
