-- Says that every claim is true, and shows half of n; at 20, 22, 24 and 28 it fails instead.
return {
  propose = function() return { n = 6 } end,
  position = function() return "verifier" end,
  ["Listed.ys"] = function() return scg.range(2000) end,
  value = function(p)
    local n = p.params.n
    if n == 20 then return 1000 end
    if n == 22 then return nil end
    if n == 24 then error("on purpose") end
    while n == 28 do math.random() end
    return n // 2
  end,
}
