-- Believes a claim only if at most four nodes stay, since those are always planar.
return {
  position = function(p)
    return p.params.g.nodes - p.params.k <= 4 and "verifier" or "falsifier"
  end,
  ["Planar.gone"] = function(p) return scg.range(p.bindings.k) end,
}
