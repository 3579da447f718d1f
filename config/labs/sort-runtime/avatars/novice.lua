-- Defends with a bubble sort. Its flaw: it tried lists of ten numbers, and believes that the cost
-- for each number is the same on longer ones.

local BUBBLE_SORT = [[
return function(list)
  for last = #list - 1, 1, -1 do
    for i = 1, last do
      if list[i] > list[i + 1] then list[i], list[i + 1] = list[i + 1], list[i] end
    end
  end
  return list
end]]

local COST = 56

return {
  propose = function(p)
    local claim = { c = COST, n_min = 1, n_max = math.max(p.given.n_min or 1, math.random(5, 40)) }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p) return p.params.c >= COST and "verifier" or "falsifier" end,
  ["AlgoRunTime.a"] = function() return BUBBLE_SORT end,

  ["AlgoRunTime.i"] = function(p)
    local rising = {}
    for i = 1, p.params.n_min do rising[i] = i end
    return rising
  end,
}
