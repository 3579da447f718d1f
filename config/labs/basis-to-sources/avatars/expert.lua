-- Knows that the reduction holds, and plays both labs' games perfectly. Forced to attack, it picks
-- a true claim about a graph with cycles, in the hope that the opponent cannot defend the image.

local cache = {}

local function smallest_basis(g)
  cache[g] = cache[g] or scg.representatives(g, scg.sources(scg.scc_graph(g)))
  return cache[g]
end

-- `size` of the nodes, taking the `wanted` ones first.
local function resized(wanted, size, nodes)
  local others = scg.difference(scg.range(nodes), wanted)
  return size <= nodes and scg.slice(scg.concat(wanted, others), 0, size) or nil
end

local function two_rings()
  local edges, length = {}, math.random(2, 4)
  for v = 0, 2 * length - 1 do edges[v + 1] = { v, v - v % length + (v + 1) % length } end
  edges[#edges + 1] = { math.random(length, 2 * length - 1), 2 * length }
  return { nodes = 2 * length + 1, edges = edges }
end

return {
  position = function() return "verifier" end,

  ["BasisToSources.g"] = function(p)
    return p.hints and p.hints[1] and p.hints[1].g or two_rings()
  end,
  ["BasisToSources.n"] = function(p) return #smallest_basis(p.bindings.g) end,
  ["BasisToSources.iff1"] = function() return "right" end,

  ["MinBasisSize.and1"] = function(p)
    return #smallest_basis(p.bindings.g) < p.bindings.n and "right" or "left"
  end,
  ["MinBasisSize.k"] = function(p) return #smallest_basis(p.bindings.g) end,
  ["BasisSize.s"] = function(p)
    return resized(smallest_basis(p.bindings.g), p.bindings.n, p.bindings.g.nodes)
  end,

  ["SourceCount.s"] = function(p)
    return resized(scg.sources(p.bindings.d), p.bindings.m, p.bindings.d.nodes)
  end,
  ["SourceCount.v"] = function(p)
    local sources, s = scg.sources(p.bindings.d), p.bindings.s
    return scg.difference(s, sources)[1] or scg.difference(sources, s)[1] or 0
  end,
}
