-- Takes each node that still fits, in the order of their numbers. Its flaw: the order matters.

local function first_fit(g)
  local taken = {}
  for v = 0, g.nodes - 1 do
    if scg.is_disjoint(scg.neighbours(g, v), taken) then table.insert(taken, v) end
  end
  return taken
end

return {
  propose = function(p)
    local g = p.given.g or scg.make_graph(math.random(4, 8), { { 0, 1 }, { 0, 2 }, { 0, 3 } })
    return { g = not p.given.g and g or nil, k = not p.given.k and #first_fit(g) or nil }
  end,
  position = function(p)
    return #first_fit(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["IndependentSet.s"] = function(p)
    local found = first_fit(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
