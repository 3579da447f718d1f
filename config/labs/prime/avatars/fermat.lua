-- Calls n prime if 2^n = 2 (mod n), and looks for a factor by trial division. Its flaws: some
-- composites, such as 341 = 11 * 31, pass that test, and its products overflow past three billion.

local function passes(n)
  local result = 1
  for bit = 62, 0, -1 do
    result = result * result % n
    if n >> bit & 1 == 1 then result = 2 * result % n end
  end
  return result == 2 % n
end

return {
  propose = function() return { n = math.random(2, 1000) } end,

  position = function(p)
    if p.params.n < 2 then return "falsifier" end
    return passes(p.params.n) == (p.family == "Prime") and "verifier" or "falsifier"
  end,

  ["Factors.k"] = function(p)
    for k = 2, math.min(math.sqrt(p.bindings.n), 1000000) // 1 do
      if p.bindings.n % k == 0 then return k end
    end
    return 2
  end,
}
