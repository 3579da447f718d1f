-- Halves the range while it has a jar to spare, then climbs rung by rung. Its flaw: that is best
-- only with one jar or with plenty, so it denies true claims such as HSR(11, 2, 4).

local function drops_needed(n, k)
  local drops = 0
  while n > 1 and k > 1 do n, k, drops = n - n // 2, k - 1, drops + 1 end
  if n <= 1 then return drops end
  return k == 0 and math.huge or drops + n - 1
end

return {
  propose = function(p)
    local n, k = p.given.n or math.random(4, 24), p.given.k or math.random(2, 3)
    local claim = { n = n, k = k, q = drops_needed(n, math.max(k, 1)) - math.random(0, 1) }
    claim.q = math.max(claim.q, 0)
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p)
    return drops_needed(p.params.n, p.params.k) <= p.params.q and "verifier" or "falsifier"
  end,

  ["HSR.rung"] = function(p) return p.bindings.k > 1 and p.bindings.n // 2 or 1 end,

  ["HSR.and1"] = function(p)
    local b = p.bindings
    return drops_needed(b.rung, b.k - 1) > drops_needed(b.n - b.rung, b.k) and "left" or "right"
  end,
}
