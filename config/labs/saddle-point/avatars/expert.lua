-- Solves the problem by calculus. For a given x the payoff is a parabola in y, highest at
-- y = x / (2 - 2x). That peak is lowest at x = 1 - 1 / sqrt(5).

local VALUE = (math.sqrt(5) - 1) / 2

return {
  propose = function() return { q = math.random(600, 636) / 1000 } end,
  position = function(p) return p.params.q <= VALUE and "verifier" or "falsifier" end,
  ["SaddlePoint.x"] = function() return 1 - 1 / math.sqrt(5) end,
  ["SaddlePoint.y"] = function(p)
    local x = p.bindings.x
    return x < 2 / 3 and x / (2 - 2 * x) or 1
  end,
}
