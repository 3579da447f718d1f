-- Shows the opponent's basis again. Its flaw: that names components, not nodes.

return {
  position = function() return "verifier" end,
  ["ComponentBasis.g"] = function() return { nodes = 2, edges = { { 0, 1 } } } end,
  ["ComponentBasis.n"] = function() return 1 end,
  ["BasisSize.s"] = function(p)
    return p.role == "verifier" and p.history[#p.history].value or { 0 }
  end,
}
