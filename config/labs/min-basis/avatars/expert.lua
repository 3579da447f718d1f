-- Right on every graph, in linear time: a smallest basis takes one node from each strongly
-- connected component that no edge enters.

-- Tarjan's algorithm, with its own stack because a path may be a million nodes long. Returns, for
-- each node, the first node visited in its component.
local function components(g)
  -- Edge lists are linked through two flat arrays: a table for each node would be much slower.
  local edges, head, link = g.edges, {}, {}
  for i, edge in ipairs(edges) do
    link[i], head[edge[1]] = head[edge[1]] or false, i
  end
  local order, low, leader, open, path, visited = {}, {}, {}, {}, {}, 0
  local function enter(v)
    visited = visited + 1
    order[v], low[v], open[#open + 1], path[#path + 1] = visited, visited, v, v
  end
  local function leave(v)
    path[#path] = nil
    if low[v] == order[v] then
      repeat
        local member = table.remove(open)
        leader[member] = v
      until member == v
    else
      local parent = path[#path]
      low[parent] = math.min(low[parent], low[v])
    end
  end
  for root = 0, g.nodes - 1 do
    if not order[root] then enter(root) end
    while #path > 0 do
      local v = path[#path]
      local i = head[v]
      if i then
        local w = edges[i][2]
        head[v] = link[i]
        if not order[w] then
          enter(w)
        elseif not leader[w] and order[w] < low[v] then
          low[v] = order[w]
        end
      else
        leave(v)
      end
    end
  end
  return leader
end

local cache = {} -- a large graph is the same table in every prompt of a match

local function smallest_basis(g)
  if cache[g] then return cache[g] end
  local leader, entered, basis = components(g), {}, {}
  for _, edge in ipairs(g.edges) do
    local to = leader[edge[2]]
    if leader[edge[1]] ~= to then entered[to] = true end
  end
  for v = 0, g.nodes - 1 do
    if leader[v] == v and not entered[v] then basis[#basis + 1] = v end
  end
  cache[g] = basis
  return basis
end

-- A sparse graph with a few two-way edges, since cycles are what the others get wrong.
local function tricky_graph()
  local nodes, edges = math.random(8, 12), {}
  for i = 1, nodes do
    local a, b = math.random(nodes) - 1, math.random(nodes) - 1
    edges[#edges + 1] = { a, b }
    if i <= 3 then edges[#edges + 1] = { b, a } end
  end
  return { nodes = nodes, edges = edges }
end

return {
  propose = function(p)
    local g = p.given.g or tricky_graph()
    return { g = not p.given.g and g or nil, n = not p.given.n and #smallest_basis(g) or nil }
  end,

  position = function(p)
    local g, n = p.params.g, p.params.n
    local least = #smallest_basis(g)
    local most = p.family == "BasisSize" and g.nodes or least
    return least <= n and n <= most and "verifier" or "falsifier"
  end,

  -- Forced to attack a true claim, ask for the basis: the opponent may not have one.
  ["MinBasisSize.and1"] = function(p)
    return p.bindings.n > #smallest_basis(p.bindings.g) and "right" or "left"
  end,

  ["MinBasisSize.k"] = function(p) return #smallest_basis(p.bindings.g) end,

  ["BasisSize.s"] = function(p)
    local g, n = p.bindings.g, p.bindings.n
    local s, taken = {}, {}
    for i, v in ipairs(smallest_basis(g)) do
      if i <= n then s[i], taken[v] = v, true end
    end
    for v = 0, g.nodes - 1 do
      if #s == n then break end
      if not taken[v] then s[#s + 1] = v end
    end
    return #s == n and s or nil
  end,
}
