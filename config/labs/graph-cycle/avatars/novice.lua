-- Believes that the reductions break down where a graph has no edges. They do not.

return {
  position = function() return "falsifier" end,
  branch = function() return "left" end,
  value = function(p)
    local variable = p.point:sub(-1)
    if variable == "s" then return scg.range(p.bindings.k) end
    return variable == "g" and { nodes = 3, edges = {} } or 1
  end,
}
