-- Takes any node that is not reached yet, those without an incoming edge first, until all are
-- reached. That is always a basis. Its flaw: a node taken later may reach one taken earlier, so the
-- basis need not be a smallest one.

local function cover(g)
  local successors, entered = {}, {}
  for _, edge in ipairs(g.edges) do
    local from, to = edge[1], edge[2]
    successors[from] = successors[from] or {}
    table.insert(successors[from], to)
    entered[to] = true
  end

  local basis, others, reached = {}, {}, {}
  local function take(start)
    local waiting = { start }
    basis[#basis + 1], reached[start] = start, true
    while #waiting > 0 do
      for _, w in ipairs(successors[table.remove(waiting)] or {}) do
        if not reached[w] then waiting[#waiting + 1], others[#others + 1] = w, w end
        reached[w] = true
      end
    end
  end
  for v = 0, g.nodes - 1 do
    if not entered[v] then take(v) end
  end
  for v = g.nodes - 1, 0, -1 do
    if not reached[v] then take(v) end
  end
  return { size = #basis, nodes = table.move(others, 1, #others, #basis + 1, basis) }
end

local covers = setmetatable({}, {
  __index = function(known, g)
    known[g] = cover(g)
    return known[g]
  end,
})

local avatar = {}

function avatar.propose(p)
  local g, missing = p.given.g, {}
  if not g then
    g = { nodes = 10, edges = {} }
    for v = 0, 9 do g.edges[v + 1] = { math.random(0, 9), v } end
    missing.g = g
  end
  missing.n = not p.given.n and covers[g].size or nil
  return missing
end

function avatar.position(p)
  local g, n = p.params.g, p.params.n
  if n < covers[g].size or n > g.nodes then return "falsifier" end
  return (n == covers[g].size or p.family == "BasisSize") and "verifier" or "falsifier"
end

function avatar.branch(p)
  return covers[p.params.g].size < p.params.n and "right" or "left"
end

function avatar.value(p)
  local found, n = covers[p.bindings.g], p.bindings.n
  if p.point == "MinBasisSize.k" then return found.size end
  return table.move(found.nodes, 1, math.min(n, #found.nodes), 1, {})
end

return avatar
