-- Defends with a quicksort that pivots on the last number. Its flaw: it reckons with the average
-- case, and tests others on random lists, though the opponent may pick the worst list there is.

local QUICKSORT = [[
local function sort(list, low, high)
  if low >= high then return list end
  local pivot, split = list[high], low
  for i = low, high do
    if list[i] <= pivot then
      list[i], list[split] = list[split], list[i]
      split = split + 1
    end
  end
  sort(list, low, split - 2)
  return sort(list, split, high)
end
return function(list) return sort(list, 1, #list) end]]

local function average(n) return math.ceil(17 + 8 * math.log(n, 2)) end

return {
  propose = function(p)
    local longest = p.given.n_max or math.max(p.given.n_min or 1, 100)
    local claim = { c = average(longest), n_min = math.min(10, longest), n_max = longest }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p)
    return p.params.c >= average(p.params.n_max) and "verifier" or "falsifier"
  end,

  value = function(p)
    if p.point == "AlgoRunTime.a" then return QUICKSORT end
    local list = {}
    for i = 1, p.params.n_max do list[i] = math.random(1000) end
    return list
  end,
}
