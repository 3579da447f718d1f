-- Gives everyone the same list, so that the men queue: 1 + 2 + ... + n proposals. Its flaw: it
-- takes that for the worst case, though no woman ever changes her mind in it.

local function queue(n) return n * (n + 1) // 2 end

return {
  propose = function(p)
    local n = p.given.n or math.random(2, 6)
    local claim = { n = n, q = queue(n) }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p) return p.params.q > queue(p.params.n) and "falsifier" or "verifier" end,
  respond = function(p) return p.params.q > queue(p.params.n) and "dispute" or "agree" end,

  value = function(p)
    if p.point == "WorstCase.I0" then return p.params.n end
    local list, lists = {}, {}
    for i = 1, p.params.n do list[i] = i - 1 end
    for i = 1, p.params.n do lists[i] = list end
    return { men = lists, women = lists }
  end,
}
