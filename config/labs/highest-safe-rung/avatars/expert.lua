-- Plays from the modified Pascal triangle: with M(k, q) the most outcomes that k jars and q drops
-- tell apart, M(k, q) = M(k - 1, q - 1) + M(k, q - 1), and M is 1 with no jars or no drops.

-- M(k, q), or `cap` if that is less, so that nothing overflows.
local function most(k, q, cap)
  if k == 0 then return math.min(1, cap) end
  if k == 1 then return math.min(q, cap - 1) + 1 end
  local row = {}
  for jars = 0, math.min(k, 63) do row[jars] = 1 end
  for _ = 1, q do
    for jars = #row, 1, -1 do row[jars] = row[jars] + math.min(row[jars - 1], cap - row[jars]) end
    if row[#row] == cap then break end
  end
  return row[#row]
end

local function solvable(n, k, q) return n <= 1 or most(k, q, n) >= n end

return {
  -- Claims at the edge, on either side of it.
  propose = function(p)
    local given = p.given
    local k, q = given.k or math.random(2, 4), given.q or math.random(4, 8)
    local n = given.n or most(k, q, 1 << 62) + math.random(0, 1)
    while given.n and not given.q and k > 0 and q < 200 and not solvable(n, k, q) do q = q + 1 end
    return { n = not given.n and n or nil, k = not given.k and k or nil,
             q = not given.q and q or nil }
  end,

  position = function(p)
    return solvable(p.params.n, p.params.k, p.params.q) and "verifier" or "falsifier"
  end,

  -- As high as is safe if the jar breaks, but no higher than half way.
  ["HSR.rung"] = function(p)
    local b = p.bindings
    return most(b.k - 1, b.q - 1, b.n // 2)
  end,

  -- Where neither outcome wins, it picks the one that leaves the opponent less room for error.
  ["HSR.and1"] = function(p)
    local b = p.bindings
    if not solvable(b.rung, b.k - 1, b.q - 1) then return "left" end
    if not solvable(b.n - b.rung, b.k, b.q - 1) then return "right" end
    local broken = b.rung / most(b.k - 1, b.q - 1, math.maxinteger)
    local whole = (b.n - b.rung) / most(b.k, b.q - 1, math.maxinteger)
    return broken > whole and b.rung > 1 and "left" or "right"
  end,
}
