-- Takes the node with the most uncovered edges, until none is left. Its flaw: that node's
-- neighbours may be needed anyway.

local function busiest_first(g)
  local cover = {}
  while true do
    local pick, most = nil, 0
    for _, v in ipairs(scg.difference(scg.nodes(g), cover)) do
      local uncovered = #scg.difference(scg.neighbours(g, v), scg.append(cover, v))
      if uncovered > most then pick, most = v, uncovered end
    end
    if not pick then return cover end
    cover[#cover + 1] = pick
  end
end

return {
  propose = function(p)
    local g = p.given.g or scg.make_graph(math.random(5, 9), { { 0, 1 }, { 0, 2 }, { 3, 4 } })
    return { g = not p.given.g and g or nil, k = not p.given.k and #busiest_first(g) or nil }
  end,
  position = function(p)
    return #busiest_first(p.params.g) <= p.params.k and "verifier" or "falsifier"
  end,
  ["VertexCover.s"] = function(p)
    local needed = busiest_first(p.bindings.g)
    local spare = scg.difference(scg.nodes(p.bindings.g), needed)
    return scg.slice(scg.concat(needed, spare), 0, p.bindings.k)
  end,
}
