-- Calls a formula true if every clause has an existential literal to satisfy it with, and picks the
-- sign that satisfies more clauses. Its flaw: one variable cannot serve two clauses that need it
-- with opposite signs.

return {
  propose = function()
    local clauses = { { 1, 2 }, { -1, -3 }, { math.random(-3, -2), math.random(3) }, { 3, -2 } }
    local prefix = { { "forall", { 1 } }, { "exists", { 2, 3 } } }
    return { f = { variables = 3, prefix = prefix, clauses = clauses } }
  end,

  position = function(p)
    local mine = {}
    for _, block in ipairs(p.params.f.prefix) do
      for _, v in ipairs(block[2]) do mine[v] = block[1] == "exists" end
    end
    for _, clause in ipairs(p.params.f.clauses) do
      local hope = false
      for _, literal in ipairs(clause) do hope = hope or mine[math.abs(literal)] end
      if not hope then return "falsifier" end
    end
    return "verifier"
  end,

  value = function(p)
    local v, lead = p.bindings.v, 0
    for _, clause in ipairs(p.bindings.f.clauses) do
      for _, literal in ipairs(clause) do
        if math.abs(literal) == v then lead = lead + literal end
      end
    end
    return (lead >= 0) == (p.point == "Valid.defence") and v or -v
  end,
}
