-- Leaves a multiple of four whenever it can: whatever the opponent takes, it can do so again.
return {
  propose = function() return { stones = math.random(1, 30) } end,
  position = function(p) return p.params.stones % 4 ~= 0 and "verifier" or "falsifier" end,
  ["Wins.take"] = function(p) return math.max(1, p.bindings.stones % 4) end,
}
