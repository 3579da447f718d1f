-- Searches a grid with steps of 0.25. Its flaw: the best moves lie between the lines of the grid,
-- so it takes the value for 0.625 and its replies fall a little short.

-- The best reply on the grid, and what it pays.
local function reply(x)
  local best, most = 0, -1
  for y = 0, 1, 0.25 do
    local payoff = x * y + (1 - x) * (1 - y * y)
    if payoff > most then best, most = y, payoff end
  end
  return best, most
end

local hardest, value = 0, 1
for x = 0, 1, 0.25 do
  local _, payoff = reply(x)
  if payoff < value then hardest, value = x, payoff end
end

return {
  propose = function() return { q = math.random(55, 65) / 100 } end,
  position = function(p) return p.params.q <= value and "verifier" or "falsifier" end,
  ["SaddlePoint.x"] = function() return hardest end,
  ["SaddlePoint.y"] = function(p) return (reply(p.bindings.x)) end,
}
