-- Builds the worst case, n^2 - n + 1 proposals. The men go round the first n - 1 women, each of
-- whom prefers whoever comes later, so that everyone is turned down by all of them but one.

local function worst_case(n) return n * n - n + 1 end

local function preferences(n)
  local men, women, circle = {}, {}, n - 1
  for man = 0, n - 1 do
    men[man + 1], women[man + 1] = {}, {}
    for turn = 0, circle - 1 do men[man + 1][turn + 1] = (man + turn) % circle end
    men[man + 1][n] = n - 1
  end
  -- Woman w is asked by men w, w - 1, w - 2 and so on round all n of them.
  for woman = 0, n - 1 do
    for rank = 1, n do women[woman + 1][rank] = (woman + rank) % n end
  end
  return { men = men, women = women }
end

return {
  propose = function(p)
    local n = p.given.n or math.random(2, 10)
    return { n = not p.given.n and n or nil, q = not p.given.q and worst_case(n) or nil }
  end,

  position = function(p)
    return p.params.q <= worst_case(p.params.n) and "verifier" or "falsifier"
  end,

  respond = function(p)
    local n, q = p.params.n, p.params.q
    if q < worst_case(n) then return { strengthen = { n = n, q = worst_case(n) } } end
    return q == worst_case(n) and "agree" or "dispute"
  end,

  ["WorstCase.I0"] = function(p) return p.params.n end,
  ["WorstCase.S1"] = function(p) return preferences(p.params.n) end,
}
