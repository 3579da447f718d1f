-- Right on every 64-bit number: Miller-Rabin decides, and Pollard's rho finds a factor.

-- With these bases, Miller-Rabin is exact far beyond 64 bits.
local BASES = { 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37 }

-- a * b mod n for b up to 2^32, though the product may overflow. Floating point gives the nearest
-- multiple of n, and the distance from it is small enough to be exact in wrapping arithmetic.
local function scale(a, b, n) return (a * b - math.floor(a / n * b + 0.5) * n) % n end

local function multiply(a, b, n)
  if n < 1 << 31 then return a * b % n end
  return (scale(scale(a, b >> 32, n), 1 << 32, n) - n + scale(a, b & 0xFFFFFFFF, n)) % n
end

local function power(base, exponent, n)
  local result = 1
  while exponent > 0 do
    if exponent & 1 == 1 then result = multiply(result, base, n) end
    base, exponent = multiply(base, base, n), exponent >> 1
  end
  return result
end

local function proves_composite(base, n)
  local exponent = n - 1
  while exponent % 2 == 0 do
    exponent = exponent // 2
    local x = power(base, exponent, n)
    if x ~= 1 then return x ~= n - 1 end
  end
  return false
end

local function is_prime(n)
  if n < 2 then return false end
  for _, base in ipairs(BASES) do
    if n % base == 0 then return n == base end
    if proves_composite(base, n) then return false end
  end
  return true
end

local function gcd(a, b)
  while b ~= 0 do a, b = b, a % b end
  return a
end

-- Of a composite number. Each walk is compared with where it stood at the last power of two.
local function factor(n)
  for _, base in ipairs(BASES) do
    if n % base == 0 then return base end
  end
  for shift = 1, n do
    local x, mark, divisor, steps = 2, 2, 1, 0
    while divisor == 1 do
      x, steps = (multiply(x, x, n) - shift) % n, steps + 1
      divisor = gcd(math.abs(x - mark), n)
      if steps & (steps - 1) == 0 then mark = x end
    end
    if divisor ~= n then return divisor end
  end
end

-- They fool Fermat's test.
local PSEUDOPRIMES = { 341, 1387, 2047, 2701, 3277, 4033 }

return {
  propose = function()
    local trap = PSEUDOPRIMES[math.random(2 * #PSEUDOPRIMES)]
    return { n = trap or 2 * math.random(50, 5000) + 1 }
  end,

  position = function(p)
    local n = p.params.n
    return n >= 2 and is_prime(n) == (p.family == "Prime") and "verifier" or "falsifier"
  end,

  ["Factors.k"] = function(p) return is_prime(p.bindings.n) and 2 or factor(p.bindings.n) end,
}
