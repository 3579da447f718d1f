-- Its flaw: it assumes that the nodes are numbered in topological order, as in a textbook, so it
-- overlooks every edge that comes from a higher number.

local cache = {}

local function sources(d)
  if not cache[d] then
    local has_parent, found = {}, {}
    for _, edge in ipairs(d.edges) do
      if edge[1] < edge[2] then has_parent[edge[2]] = true end
    end
    for v = 0, d.nodes - 1 do
      if not has_parent[v] then table.insert(found, v) end
    end
    cache[d] = found
  end
  return cache[d]
end

return {
  propose = function(p)
    if p.given.d then return { m = #sources(p.given.d) } end
    local d = { nodes = 6, edges = {} }
    for i = 1, 4 do d.edges[i] = { math.random(0, 2), math.random(3, 5) } end
    return { d = d, m = not p.given.m and #sources(d) or nil }
  end,

  position = function(p)
    return #sources(p.params.d) == p.params.m and "verifier" or "falsifier"
  end,

  -- With too few sources to show, it gives up.
  ["SourceCount.s"] = function(p)
    local found = sources(p.params.d)
    return #found >= p.params.m and table.move(found, 1, p.params.m, 1, {}) or nil
  end,

  -- Sets arrive sorted, so it reads the two lists side by side.
  ["SourceCount.v"] = function(p)
    local mine, theirs = sources(p.params.d), p.bindings.s
    for i = 1, math.max(#mine, #theirs) do
      if mine[i] ~= theirs[i] then return math.min(mine[i] or theirs[i], theirs[i] or mine[i]) end
    end
    return 0
  end,
}
