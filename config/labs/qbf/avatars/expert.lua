-- DPLL for quantified formulas: unit clauses, universal reduction and pure literals, then a branch
-- in the outermost block. It counts its effort in literals visited, and past that it guesses.

local EFFORT = 6000000

-- Universal reduction is unsound on a clause that has both signs of a variable.
local function without_tautologies(clauses)
  local kept = {}
  for _, clause in ipairs(clauses) do
    local has, trivial = {}, false
    for _, literal in ipairs(clause) do
      trivial = trivial or has[-literal]
      has[literal] = true
    end
    if not trivial then kept[#kept + 1] = clause end
  end
  return kept
end

-- Whether `f` is true once the literal `first` (or nil) is; nil if the effort does not reach.
local function decide(f, first, effort)
  local level, universal, is_true = {}, {}, {}
  for depth, block in ipairs(f.prefix) do
    for _, v in ipairs(block[2]) do
      level[v], level[-v] = depth, depth
      universal[v], universal[-v] = block[1] == "forall", block[1] == "forall"
    end
  end

  -- Of a clause: nil if it holds; else how many of its existential literals are open, and the last
  -- of them if that is forced, because no open universal literal comes before it.
  local function examine(clause)
    local open, last, outermost_universal = 0, nil, math.huge
    for i = 1, #clause do
      local literal = clause[i]
      if is_true[literal] then return nil end
      if is_true[literal] == nil and universal[literal] then
        outermost_universal = math.min(outermost_universal, level[literal])
      elseif is_true[literal] == nil then
        open, last = open + 1, literal
      end
    end
    return open, open == 1 and level[last] < outermost_universal and last or nil
  end

  -- The literal to try next, and whether the other sign need not be tried.
  local function choose(clauses)
    local literals, weight, best = {}, {}, nil
    for _, clause in ipairs(clauses) do
      effort = effort - 3 * #clause
      for _, literal in ipairs(clause) do
        if is_true[literal] == nil then
          if not weight[literal] then literals[#literals + 1] = literal end
          weight[literal] = (weight[literal] or 0) + 1 / #clause
        end
      end
    end
    for _, literal in ipairs(literals) do
      if not weight[-literal] then return universal[literal] and -literal or literal, true end
      if not best or level[literal] < level[best]
        or level[literal] == level[best] and weight[literal] > weight[best] then
        best = literal
      end
    end
    return universal[best] and -best or best, false
  end

  local search
  local function assuming(literal, clauses)
    is_true[literal], is_true[-literal] = true, false
    local truth = search(clauses)
    is_true[literal], is_true[-literal] = nil, nil
    return truth
  end

  function search(clauses)
    if effort < 0 then return nil end
    local left, forced = {}, nil
    for _, clause in ipairs(clauses) do
      local open, unit = examine(clause)
      effort = effort - 2 * #clause
      if open == 0 then return false end
      left[#left + 1], forced = open and clause, forced or unit
    end
    if #left == 0 then return true end
    if forced then return assuming(forced, left) end
    local literal, only = choose(left)
    local truth = assuming(literal, left)
    if only or truth ~= universal[literal] then return truth end
    return assuming(-literal, left)
  end

  if first then return assuming(first, without_tautologies(f.clauses)) end
  return search(without_tautologies(f.clauses))
end

-- The literal of v under which the formula gets the truth that the mover wants, if there is one.
local function move(p, wanted)
  local f, v = p.bindings.f, p.bindings.v
  local positive = decide(f, v, EFFORT // 2)
  if positive ~= nil then return positive == wanted and v or -v end
  return decide(f, -v, EFFORT // 2) == wanted and -v or v
end

local function random_formula()
  local function signed(low, high) return math.random(low, high) * (2 * math.random(0, 1) - 1) end
  local clauses = {}
  for c = 1, math.random(12, 20) do clauses[c] = { signed(1, 5), signed(3, 8), signed(6, 8) } end
  local prefix = { { "exists", { 1, 2 } }, { "forall", { 3, 4 } }, { "exists", { 5, 6, 7, 8 } } }
  return { variables = 8, prefix = prefix, clauses = clauses }
end

return {
  propose = function() return { f = random_formula() } end,
  position = function(p) return decide(p.params.f, nil, EFFORT) and "verifier" or "falsifier" end,
  ["Valid.defence"] = function(p) return move(p, true) end,
  ["Valid.attack"] = function(p) return move(p, false) end,
}
