-- Defends with a bottom-up merge sort, whose steps for each number grow with log n.

local MERGE_SORT = [[
return function(from)
  local n, to, width = #from, {}, 1
  while width < n do
    for first = 1, n, 2 * width do
      local middle, last = first + width, first + 2 * width - 1
      if last > n then last = n end
      local left, right = first, middle
      for out = first, last do
        if right > last or left < middle and from[left] <= from[right] then
          to[out], left = from[left], left + 1
        else
          to[out], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  return from
end]]

-- A bound on the steps for each number, counted from the instructions above.
local function cost(n_min, n_max)
  local worst = 0
  for n = n_min, n_max do
    local steps, width = 14, 1
    while width < n do
      steps, width = steps + 12 + 10 * n + 12 * math.ceil(n / (2 * width)), 2 * width
    end
    worst = math.max(worst, math.ceil(steps / n))
  end
  return worst
end

-- The numbers first, first + gap, ... arranged so that every merge alternates to its very end.
local function unmerge(list, first, gap, count)
  if count == 1 then
    list[#list + 1] = first
  else
    unmerge(list, first + gap, 2 * gap, count // 2)
    unmerge(list, first, 2 * gap, count - count // 2)
  end
  return list
end

return {
  propose = function(p)
    local n_max = p.given.n_max or math.max(p.given.n_min or 1, 1 << math.random(5, 8))
    local n_min = p.given.n_min or math.min(n_max, 8)
    local claim = { c = cost(n_min, n_max), n_min = n_min, n_max = n_max }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p)
    return p.params.c >= cost(p.params.n_min, p.params.n_max) and "verifier" or "falsifier"
  end,

  ["AlgoRunTime.a"] = function() return MERGE_SORT end,

  -- Falling order is the worst for the quadratic sorts, but easy for one that merges.
  ["AlgoRunTime.i"] = function(p)
    local n, source = p.params.n_max, p.bindings.a:lower()
    if source:find("merge") or source:find("middle") then return unmerge({}, -n // 2, 1, n) end
    local falling = {}
    for i = 1, n do falling[i] = n // 2 - i end
    return falling
  end,
}
