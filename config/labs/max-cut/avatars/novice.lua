-- Puts the odd nodes on one side and the even on the other, which cuts about half of the edges. Its
-- flaw: it does not look at the graph, and doubts that looking would help.

local function weight(g)
  local sum = 0
  for _, edge in ipairs(g.edges) do sum = sum + (edge[1] + edge[2]) % 2 * (edge[3] or 1) end
  return sum
end

local function doubts(params) return params.w ~= nil and params.w > weight(params.g) end

return {
  propose = function(p)
    local ring = { nodes = math.random(5, 9), edges = {} }
    for v = 1, ring.nodes do ring.edges[v] = { v - 1, (v + 1) % ring.nodes } end
    local claim = { g = ring, w = p.family == "Cut" and weight(p.given.g or ring) or nil }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p) return doubts(p.params) and "falsifier" or "verifier" end,
  respond = function(p) return doubts(p.params) and "dispute" or "agree" end,

  value = function(p)
    local odd = {}
    for v = 1, p.params.g.nodes - 1, 2 do odd[#odd + 1] = v end
    return odd
  end,
}
