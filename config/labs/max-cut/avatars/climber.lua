-- Moves one node at a time to the other side, for as long as that makes the cut heavier. Its flaw:
-- it stops at the first cut that no single move improves, and takes that for the best.

local PASSES = 30

local function climb(g)
  local touching, inside, weight = {}, {}, 0
  for v = 0, g.nodes - 1 do touching[v], inside[v] = {}, false end
  for _, edge in ipairs(g.edges) do
    if edge[1] ~= edge[2] then
      table.insert(touching[edge[1]], edge)
      table.insert(touching[edge[2]], edge)
    end
  end
  for _ = 1, PASSES do
    local before = weight
    for v = 0, g.nodes - 1 do
      local gain = 0
      for _, edge in ipairs(touching[v]) do
        gain = gain + (edge[3] or 1) * (inside[edge[1]] == inside[edge[2]] and 1 or -1)
      end
      if gain > 0 then inside[v], weight = not inside[v], weight + gain end
    end
    if weight == before then break end
  end
  local s = {}
  for v = 0, g.nodes - 1 do s[#s + 1] = inside[v] and v or nil end
  return { s = s, w = weight }
end

local peaks = {}

local function peak(g)
  peaks[g] = peaks[g] or climb(g)
  return peaks[g]
end

local avatar = {}

function avatar.propose(p)
  local g, missing = p.given.g, {}
  if not g then
    g = { nodes = 12, edges = {} }
    for i = 1, 30 do g.edges[i] = { math.random(0, 11), math.random(0, 11) } end
    g = scg.make_graph(g.nodes, g.edges) -- drops the repeats
    missing.g = g
  end
  if p.family == "Cut" and not p.given.w then missing.w = peak(g).w end
  return missing
end

function avatar.position(p)
  return p.params.w and p.params.w > peak(p.params.g).w and "falsifier" or "verifier"
end

function avatar.respond(p)
  local mine = { g = p.params.g, w = peak(p.params.g).w }
  if p.params.w == mine.w then return "agree" end
  return p.params.w and p.params.w < mine.w and { strengthen = mine } or "dispute"
end

function avatar.value(p) return peak(p.params.g).s end

return avatar
