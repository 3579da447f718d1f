-- Takes both ends of each edge that is still uncovered. Its flaw: one end is often enough.

local function both_ends(g)
  local cover = {}
  for _, edge in ipairs(g.edges) do
    local ends = { edge[1], edge[2] }
    if ends[1] ~= ends[2] and scg.is_disjoint(ends, cover) then cover = scg.union(cover, ends) end
  end
  return cover
end

return {
  propose = function(p)
    local g = p.given.g or scg.make_graph(math.random(4, 8), { { 0, 1 }, { 1, 2 }, { 2, 3 } })
    return { g = not p.given.g and g or nil, k = not p.given.k and #both_ends(g) or nil }
  end,
  position = function(p)
    return #both_ends(p.params.g) <= p.params.k and "verifier" or "falsifier"
  end,
  ["VertexCover.s"] = function(p)
    local needed = both_ends(p.bindings.g)
    local spare = scg.difference(scg.nodes(p.bindings.g), needed)
    return scg.slice(scg.concat(needed, spare), 0, p.bindings.k)
  end,
}
