-- Answers a set with the same set. Its flaw: a cover is what an independent set leaves out.

local ATTACK = { g = { nodes = 3, edges = { { 0, 1 } } }, k = 1, s = { 0 } }

return {
  position = function() return "verifier" end,
  branch = function() return "left" end,
  value = function(p)
    return p.role == "verifier" and p.history[#p.history].value or ATTACK[p.point:sub(-1)]
  end,
}
