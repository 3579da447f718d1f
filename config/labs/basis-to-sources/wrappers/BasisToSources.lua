-- Lets an avatar of dag-sources play min-basis: every answer comes from what it says about the
-- graph of components.

return function(ask)
  local cache = {}

  -- One node from each of the components that the avatar takes for the sources.
  local function basis(g)
    if not cache[g] then
      local d = scg.scc_graph(g)
      local m = ask({ kind = "propose", given = { d = d } }).m
      local claim = { d = d, m = m }
      local sources = ask({ kind = "value", point = "SourceCount.s", role = "verifier",
                            params = claim, bindings = claim })
      cache[g] = scg.representatives(g, sources)
    end
    return cache[g]
  end

  return {
    propose = function(p)
      local own = not p.given.g and ask({ kind = "propose", given = {} }).d
      local g = p.given.g or { nodes = own.nodes, edges = own.edges }
      return { g = own and g or nil, n = not p.given.n and #basis(g) or nil }
    end,

    position = function(p)
      local g, n = p.params.g, p.params.n
      if p.family == "BasisSize" then
        return #basis(g) <= n and n <= g.nodes and "verifier" or "falsifier"
      end
      return ask({ kind = "position", params = { d = scg.scc_graph(g), m = n } })
    end,

    ["MinBasisSize.and1"] = function(p)
      return p.bindings.n <= #basis(p.bindings.g) and "left" or "right"
    end,

    ["MinBasisSize.k"] = function(p) return #basis(p.bindings.g) end,

    ["BasisSize.s"] = function(p)
      local g, n = p.bindings.g, p.bindings.n
      local padded = scg.concat(basis(g), scg.difference(scg.nodes(g), basis(g)))
      return n <= g.nodes and scg.slice(padded, 0, n) or nil
    end,
  }
end
