-- Believes that moving first always wins, and takes as many stones as it may.
return {
  propose = function() return { stones = math.random(1, 30) } end,
  position = function() return "verifier" end,
  ["Wins.take"] = function(p) return math.min(3, p.bindings.stones) end,
}
