-- Says that every claim is false, and shows 0 if it is forced to verify one.
return {
  position = function() return "falsifier" end,
  value = function() return 0 end,
}
