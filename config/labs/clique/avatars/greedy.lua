-- Grows one clique from each node. Its flaw: it always adds the first node that fits.

local function best_start(g)
  local best = {}
  for start = 0, g.nodes - 1 do
    local clique = { start }
    for _, v in ipairs(scg.remove(scg.neighbours(g, start), start)) do
      if scg.is_subset(clique, scg.neighbours(g, v)) then clique[#clique + 1] = v end
    end
    best = #clique > #best and clique or best
  end
  return best
end

return {
  propose = function(p)
    local g = p.given.g or scg.complement(scg.make_graph(math.random(4, 9), { { 0, 1 }, { 2, 3 } }))
    return { g = not p.given.g and g or nil, k = not p.given.k and #best_start(g) or nil }
  end,
  position = function(p)
    return #best_start(p.params.g) >= p.params.k and "verifier" or "falsifier"
  end,
  ["Clique.s"] = function(p)
    local found = best_start(p.bindings.g)
    return #found >= p.bindings.k and scg.slice(found, 0, p.bindings.k) or nil
  end,
}
