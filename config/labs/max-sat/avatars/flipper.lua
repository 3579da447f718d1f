-- Flips any variable that makes more clauses hold, until none does. Its flaw: it takes the first
-- assignment that no single flip improves for the best there is.

local function climb(f)
  local value, mentions = {}, {}
  for v = 1, f.variables do value[v], mentions[v] = false, {} end
  for _, clause in ipairs(f.clauses) do
    for _, literal in ipairs(clause) do table.insert(mentions[math.abs(literal)], clause) end
  end
  local function holding(clauses)
    local count = 0
    for _, clause in ipairs(clauses) do
      for _, literal in ipairs(clause) do
        if value[math.abs(literal)] == (literal > 0) then count = count + 1 break end
      end
    end
    return count
  end

  local x = holding(f.clauses)
  repeat
    local before = x
    for v = 1, f.variables do
      local now = holding(mentions[v])
      value[v] = not value[v]
      if holding(mentions[v]) <= now then value[v] = not value[v] end
    end
    x = holding(f.clauses)
  until x == before

  local s = {}
  for v, is_true in ipairs(value) do
    if is_true then table.insert(s, v) end
  end
  return s, x
end

local avatar = {}

function avatar.propose(p)
  local f, missing = p.given.f, {}
  if not f then
    local clauses = { { math.random(6) }, { -math.random(6), -math.random(6) } }
    for c = 3, 12 do clauses[c] = { math.random(6), -math.random(6) } end
    f = scg.make_cnf(6, clauses)
    missing.f = f
  end
  if p.family == "MaxSat" and not p.given.x then missing.x = select(2, climb(f)) end
  return missing
end

function avatar.position(p)
  local _, x = climb(p.params.f)
  return x == (p.params.x or #p.params.f.clauses) and "verifier" or "falsifier"
end

function avatar.value(p) return (climb(p.params.f)) end

return avatar
