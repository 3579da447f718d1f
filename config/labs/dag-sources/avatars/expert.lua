-- Right on every graph: marks the end of each edge, and takes the nodes left unmarked.

local cache = {} -- a large graph is the same table in every prompt of a match

local function survey(d)
  if cache[d] then return cache[d] end
  local entered, sources = {}, {}
  for _, edge in ipairs(d.edges) do entered[edge[2]] = true end
  for v = 0, d.nodes - 1 do
    if not entered[v] then sources[#sources + 1] = v end
  end
  cache[d] = { entered = entered, sources = sources }
  return cache[d]
end

-- Edges follow a shuffled order, so the numbers of the nodes give nothing away.
local function random_dag()
  local order, edges = {}, {}
  for v = 0, math.random(7, 11) do table.insert(order, math.random(v + 1), v) end
  for i = 1, #order do
    local later = math.random(2, #order)
    edges[i] = { order[math.random(later - 1)], order[later] }
  end
  return { nodes = #order, edges = edges }
end

return {
  propose = function(p)
    local d = p.given.d or random_dag()
    return { d = not p.given.d and d or nil, m = not p.given.m and #survey(d).sources or nil }
  end,

  position = function(p)
    return p.params.m == #survey(p.params.d).sources and "verifier" or "falsifier"
  end,

  -- Forced to defend a wrong count, show as few wrong nodes as possible.
  ["SourceCount.s"] = function(p)
    local d, m = p.bindings.d, p.bindings.m
    local known = survey(d)
    local s = table.move(known.sources, 1, math.min(m, #known.sources), 1, {})
    for v = d.nodes - 1, 0, -1 do
      if #s == m then break end
      if known.entered[v] then s[#s + 1] = v end
    end
    return #s == m and s or nil
  end,

  ["SourceCount.v"] = function(p)
    local known, shown = survey(p.bindings.d), {}
    for _, v in ipairs(p.bindings.s) do
      if known.entered[v] then return v end
      shown[v] = true
    end
    for _, v in ipairs(known.sources) do
      if not shown[v] then return v end
    end
    return 0
  end,
}
