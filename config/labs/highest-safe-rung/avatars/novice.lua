-- Binary search. Its flaw: it forgets that jars break, and so believes that q drops always tell 2^q
-- outcomes apart.

return {
  propose = function(p)
    local q = p.given.q or math.random(2, 5)
    local claim = { n = 1 << math.min(q, 30), k = math.random(1, 4), q = q }
    for name in pairs(p.given) do claim[name] = nil end
    return claim
  end,

  position = function(p) return p.params.n <= 2 ^ p.params.q and "verifier" or "falsifier" end,

  ["HSR.rung"] = function(p) return p.bindings.n // 2 end,

  ["HSR.and1"] = function(p)
    return p.bindings.rung > p.bindings.n - p.bindings.rung and "left" or "right"
  end,
}
