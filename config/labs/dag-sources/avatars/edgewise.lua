-- Looks for nodes that start an edge and end none. Its flaw: it knows the graph only by its edges,
-- so it never sees a node that has none, which is a source too.

local cache = {}

-- The set of the nodes that it takes for sources, and their number.
local function sources(d)
  if not cache[d] then
    local is_source, count = {}, 0
    for _, edge in ipairs(d.edges) do is_source[edge[1]] = true end
    for _, edge in ipairs(d.edges) do is_source[edge[2]] = nil end
    for _ in pairs(is_source) do count = count + 1 end
    cache[d] = { is_source, count }
  end
  return table.unpack(cache[d])
end

local avatar = {}

function avatar.propose(p)
  local d, missing = p.given.d, {}
  if not d then
    d = { nodes = 8, edges = {} }
    for v = 1, 7 do d.edges[v] = { v, math.random(0, v - 1) } end
    missing.d = d
  end
  missing.m = not p.given.m and select(2, sources(d)) or nil
  return missing
end

function avatar.position(p)
  return select(2, sources(p.params.d)) == p.params.m and "verifier" or "falsifier"
end

avatar["SourceCount.s"] = function(p)
  local is_source, s = sources(p.params.d), {}
  for _, wanted in ipairs({ true, false }) do
    for v = 0, p.params.d.nodes - 1 do
      if #s < p.params.m and (is_source[v] or false) == wanted then s[#s + 1] = v end
    end
  end
  return s
end

avatar["SourceCount.v"] = function(p)
  local is_source, shown = sources(p.params.d), {}
  for _, v in ipairs(p.bindings.s) do shown[v] = true end
  for v = 0, p.params.d.nodes - 1 do
    if is_source[v] and not shown[v] then return v end
  end
  for _, v in ipairs(p.bindings.s) do
    if not is_source[v] then return v end
  end
  return 0
end

return avatar
