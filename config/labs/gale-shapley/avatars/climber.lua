-- Starts from identical preferences and keeps any swap that does not lower the count of proposals.
-- Its flaw: it stops after a fixed effort, and takes the best that it found for the best there is.

local EFFORT = 100000 -- proposals simulated

-- People count from 1 here. rank[w][m] is the place of man m in woman w's list.
local function count(n, men, rank)
  local holder, asked, total = {}, {}, 0
  for first = 1, n do
    local m = first
    repeat
      asked[m] = (asked[m] or 0) + 1
      local w = men[m][asked[m]]
      local rival = holder[w]
      if not rival or rank[w][m] < rank[w][rival] then holder[w], m = m, rival end
      total = total + 1
    until not m
  end
  return total
end

local function climb(n)
  math.randomseed(n) -- so that it can show in one prompt what it promised in another
  local men, rank = {}, {}
  for i = 1, n do
    men[i], rank[i] = {}, {}
    for j = 1, n do men[i][j], rank[i][j] = j, j end
  end
  local best = count(n, men, rank)
  for _ = 1, math.min(EFFORT // (n * n), 10 * n * n) do
    local row = (math.random(2) == 1 and men or rank)[math.random(n)]
    local a, b = math.random(n), math.random(n)
    row[a], row[b] = row[b], row[a]
    local total = count(n, men, rank)
    if total >= best then best = total else row[a], row[b] = row[b], row[a] end
  end

  local solution = { men = {}, women = {} }
  for i = 1, n do
    solution.men[i], solution.women[i] = {}, {}
    for j = 1, n do solution.men[i][j], solution.women[i][rank[i][j]] = men[i][j] - 1, j - 1 end
  end
  return { q = best, solution = solution }
end

local climbed = {}

local function best(n)
  climbed[n] = climbed[n] or climb(n)
  return climbed[n]
end

local avatar = {}

function avatar.propose(p)
  if p.given.n then return { q = best(p.given.n).q } end
  local n = math.random(3, 8)
  return { n = n, q = not p.given.q and best(n).q or nil }
end

function avatar.position(p)
  return best(p.params.n).q >= p.params.q and "verifier" or "falsifier"
end

function avatar.respond(p)
  local mine = { n = p.params.n, q = best(p.params.n).q }
  if mine.q == p.params.q then return "agree" end
  return mine.q > p.params.q and { strengthen = mine } or "dispute"
end

function avatar.value(p)
  return p.point == "WorstCase.I0" and p.params.n or best(p.params.n).solution
end

return avatar
