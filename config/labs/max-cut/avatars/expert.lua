-- Simulated annealing. It counts its effort in edges visited, never in time, and seeds itself from
-- the graph's size, so that the cut it shows is the one that it promised.

local EFFORT = 72000000

local function neighbourhoods(g)
  local ends, weights, total = {}, {}, 0
  for v = 1, g.nodes do ends[v], weights[v] = {}, {} end
  for _, edge in ipairs(g.edges) do
    local a, b, weight = edge[1] + 1, edge[2] + 1, edge[3] or 1
    if a ~= b then
      table.insert(ends[a], b)
      table.insert(weights[a], weight)
      table.insert(ends[b], a)
      table.insert(weights[b], weight)
      total = total + 2.0 * weight * weight
    end
  end
  -- The typical size of a move's gain sets the scale of the temperature.
  return ends, weights, math.sqrt(total / math.max(g.nodes, 1))
end

-- Returns each node's side, 1 or -1, and the cut's weight. pull[v] is the weighted sum of the
-- sides of v's neighbours, so moving v gains side[v] * pull[v].
local function anneal(ends, weights, scale, sweeps)
  local side, pull, weight = {}, {}, 0
  for v = 1, #ends do
    side[v], pull[v] = 1, 0
    for _, w in ipairs(weights[v]) do pull[v] = pull[v] + w end
  end
  local random, exp = math.random, math.exp
  for sweep = sweeps, -2, -1 do
    local heat = sweep > 0 and scale * (0.05 + 0.25 * sweep / sweeps) or 0
    local hopeless = -12 * heat
    for v = 1, #ends do
      local gain = side[v] * pull[v]
      -- Taking every tie would march the border of a region round a grid in step with the sweep.
      if gain > 0 or gain > hopeless and random() < 0.9 * exp(gain / heat) then
        local around, by, change = ends[v], weights[v], -2 * side[v]
        for i = 1, #around do pull[around[i]] = pull[around[i]] + change * by[i] end
        side[v], weight = -side[v], weight + gain
      end
    end
  end
  return side, weight
end

local cache = {}

local function best_cut(g)
  if cache[g] then return cache[g] end
  math.randomseed(g.nodes, #g.edges)
  local ends, weights, scale = neighbourhoods(g)
  local sweeps = math.min(EFFORT // (4 * g.nodes + #g.edges // 3 + 1), g.nodes * g.nodes // 2 + 20)
  -- Several short runs beat one long one, which can freeze in a poor cut.
  local runs = g.nodes <= 200 and 8 or 4
  local best = { weight = 0, nodes = {} }
  for _ = 1, runs do
    local side, weight = anneal(ends, weights, scale, sweeps // runs)
    if weight > best.weight then
      best = { weight = weight, nodes = {} }
      for v = 1, g.nodes do
        if side[v] < 0 then best.nodes[#best.nodes + 1] = v - 1 end
      end
    end
  end
  cache[g] = best
  return best
end

-- Edges in the order in which the referee will hand them back, so that the search repeats itself.
local function random_graph()
  local g = { nodes = math.random(12, 18), edges = {} }
  for a = 0, g.nodes - 2 do
    for b = a + 1, g.nodes - 1 do
      if math.random() < 0.4 then g.edges[#g.edges + 1] = { a, b, math.random(9) } end
    end
  end
  return g
end

return {
  propose = function(p)
    local g = p.given.g or random_graph()
    local wants_weight = p.family == "Cut" and not p.given.w
    return { g = not p.given.g and g or nil, w = wants_weight and best_cut(g).weight or nil }
  end,

  position = function(p)
    local confident = p.family == "BestCut" or best_cut(p.params.g).weight >= p.params.w
    return confident and "verifier" or "falsifier"
  end,

  respond = function(p)
    if p.family == "BestCut" then return "dispute" end
    local g, w = p.params.g, p.params.w
    local weight = best_cut(g).weight
    if weight > w then return { strengthen = { g = g, w = weight } } end
    return weight == w and "agree" or "dispute"
  end,

  value = function(p) return best_cut(p.params.g).nodes end,
}
