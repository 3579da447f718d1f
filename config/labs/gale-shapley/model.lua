-- People are numbered from 0. Person x's preferences, best first, are the list at index x + 1.

local function ranks_everyone(n, lists)
  if #lists ~= n then return false end
  for _, list in ipairs(lists) do
    local seen = {}
    for _, person in ipairs(list) do
      if person >= n or seen[person] then return false end
      seen[person] = true
    end
    if #list ~= n then return false end
  end
  return true
end

local function valid(n, s) return ranks_everyone(n, s.men) and ranks_everyone(n, s.women) end

local function prefers(list, a, b)
  for _, person in ipairs(list) do
    if person == a or person == b then return person == a end
  end
end

-- The number of proposals. It does not depend on the order in which free men take their turns.
local function quality(n, s)
  local fiance, tried, proposals = {}, {}, 0
  for newcomer = 0, n - 1 do
    local man = newcomer
    while man do
      tried[man], proposals = (tried[man] or 0) + 1, proposals + 1
      local woman = s.men[man + 1][tried[man]]
      if not fiance[woman] or prefers(s.women[woman + 1], man, fiance[woman]) then
        man, fiance[woman] = fiance[woman], man
      end
    end
  end
  return proposals
end

return { valid = valid, quality = quality }
