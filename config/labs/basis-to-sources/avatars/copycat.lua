-- Believes the reduction, and defends it by reusing the set that the opponent has just shown. Its
-- flaw: it does not translate the set, as if components had the numbers of their nodes.

local function last_set(p, size)
  for i = #p.history, 1, -1 do
    if p.history[i].point:match("%.s$") then return p.history[i].value end
  end
  return scg.range(size)
end

return {
  position = function() return "verifier" end,
  branch = function() return "left" end,

  ["BasisToSources.g"] = function() return { nodes = 3, edges = { { 0, 1 }, { 1, 2 } } } end,
  ["BasisToSources.n"] = function() return 1 end,
  ["BasisSize.s"] = function(p) return last_set(p, p.bindings.n) end,
  ["SourceCount.s"] = function(p) return last_set(p, p.bindings.m) end,
  ["SourceCount.v"] = function(p) return p.bindings.s[1] or 0 end,
}
