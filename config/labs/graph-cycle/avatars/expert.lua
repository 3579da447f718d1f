-- Needs no search: the opponent has just shown a set, and its own is that set or the rest.

local PATH = { nodes = 4, edges = { { 0, 1 }, { 1, 2 }, { 2, 3 } } }

return {
  position = function() return "verifier" end,
  branch = function() return "left" end,
  value = function(p)
    if p.point == p.family .. ".g" then return PATH end
    if p.point == p.family .. ".k" then return 2 end
    if p.role == "falsifier" then
      return p.point == "IndependentSet.s" and { 0, 3 } or { 1, 2 }
    end
    local shown = p.history[#p.history].value
    if p.family == "CliqueToIndependent" then return shown end
    return scg.difference(scg.nodes(p.bindings.g), shown)
  end,
}
