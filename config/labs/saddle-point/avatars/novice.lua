-- Its flaw: it expects the best y at an end of the range, as it would be if the payoff were linear.
-- That gives max(x, 1 - x), so it takes the value for one half.

return {
  propose = function() return { q = math.random(3, 7) / 10 } end,
  position = function(p) return p.params.q <= 0.5 and "verifier" or "falsifier" end,
  ["SaddlePoint.x"] = function() return 0.5 end,
  ["SaddlePoint.y"] = function(p) return p.bindings.x < 0.5 and 0 or 1 end,
}
