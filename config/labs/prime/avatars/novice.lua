-- Tries 2, 3, 5 and 7, which is enough up to 120. Its flaws: it stops there whatever the number,
-- and it takes 1 for a prime.

local function small_factor(n)
  for _, k in ipairs({ 2, 3, 5, 7 }) do
    if k < n and n % k == 0 then return k end
  end
end

return {
  propose = function() return { n = math.random(1, 300) } end,

  position = function(p)
    local looks_prime = not small_factor(p.params.n)
    return looks_prime == (p.family == "Prime") and "verifier" or "falsifier"
  end,

  ["Factors.k"] = function(p) return small_factor(p.bindings.n) or 2 end,
}
