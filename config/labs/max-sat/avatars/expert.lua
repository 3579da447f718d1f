-- WalkSAT finds a good assignment. Then DPLL, widened to branch and bound, looks for a better one:
-- one that breaks no clause, then at most one, and so on. Both count their effort in literals
-- visited, never in time.

local SEARCH_EFFORT, WALK_EFFORT = 3000000, 1000000

local function occurrences(f)
  local holding = {}
  for v = 1, f.variables do holding[v], holding[-v] = {}, {} end
  for c, clause in ipairs(f.clauses) do
    for _, literal in ipairs(clause) do table.insert(holding[literal], c) end
  end
  return holding
end

-- Of the clauses that do not hold yet: how many are broken, the literal of one that has a single
-- literal left, and the literal that matters most, short clauses counting for more.
local function survey(clauses, is_true)
  local broken, unit, urgency, best = 0, nil, {}, nil
  for c = 1, #clauses do
    local clause, open, holds = clauses[c], 0, false
    for i = 1, #clause do
      local value = is_true[clause[i]]
      if value then holds = true break end
      if value == nil then open = open + 1 end
    end
    if not holds and open == 0 then broken = broken + 1 end
    for i = 1, holds and 0 or #clause do
      local literal = clause[i]
      if is_true[literal] == nil then
        urgency[literal] = (urgency[literal] or 0) + 1 / (open * open * open)
        if open == 1 then unit = literal end
        if not best or urgency[literal] > urgency[best] then best = literal end
      end
    end
  end
  return broken, unit, best
end

-- An assignment that breaks at most `allowed` clauses, or nil. It draws on `work.effort`.
local function dpll(f, allowed, work)
  local is_true = {}
  local function extend()
    work.effort = work.effort - work.literals
    if work.effort < 0 then return false end
    local broken, unit, best = survey(f.clauses, is_true)
    if broken > allowed then return false end
    if not best then return true end
    -- With no clause to spare, a unit clause leaves no choice.
    for _, literal in ipairs(broken == allowed and unit and { unit } or { best, -best }) do
      is_true[literal], is_true[-literal] = true, false
      if extend() then return true end
      is_true[literal], is_true[-literal] = nil, nil
    end
    return false
  end
  return extend() and is_true or nil
end

local function true_variables(f, is_true)
  local s = {}
  for v = 1, f.variables do s[#s + 1] = is_true[v] and v or nil end
  return s
end

-- The best assignment met on a random walk that mends one broken clause at a time, and how many
-- clauses it breaks.
local function walksat(f)
  local holding, is_true, support, broken, place = occurrences(f), {}, {}, {}, {}
  local empty, effort = 0, math.min(WALK_EFFORT, 200 * f.variables * f.variables)
  local function change_support(c, change)
    support[c] = support[c] + change
    if support[c] == 0 then
      broken[#broken + 1], place[c] = c, #broken + 1
    elseif place[c] then
      local last = broken[#broken]
      broken[place[c]], place[last] = last, place[c]
      broken[#broken], place[c] = nil, nil
    end
  end
  local function least_harmful(clause)
    local choice, least = nil, math.huge
    for _, literal in ipairs(clause) do
      local harm = 0
      for _, c in ipairs(holding[-literal]) do harm = harm + (support[c] == 1 and 1 or 0) end
      if harm < least then choice, least = literal, harm end
      effort = effort - 3 * #holding[-literal] - 10
    end
    return least > 0 and math.random() < 0.5 and clause[math.random(#clause)] or choice
  end

  for c, clause in ipairs(f.clauses) do
    support[c] = 0
    for _, literal in ipairs(clause) do support[c] = support[c] + (literal < 0 and 1 or 0) end
    if #clause == 0 then empty = empty + 1 else change_support(c, 0) end
  end
  local best, fewest = {}, #broken
  while fewest > 0 and effort > 0 do
    local literal = least_harmful(f.clauses[broken[math.random(#broken)]])
    is_true[math.abs(literal)] = literal > 0
    for _, c in ipairs(holding[literal]) do change_support(c, 1) end
    for _, c in ipairs(holding[-literal]) do change_support(c, -1) end
    if #broken < fewest then
      best, fewest, effort = true_variables(f, is_true), #broken, effort - f.variables // 4
    end
  end
  return best, fewest + empty
end

local cache = {}

-- {s = the true variables, x = how many clauses they satisfy}
local function optimum(f)
  if cache[f] then return cache[f] end
  math.randomseed(f.variables, #f.clauses) -- so that it can show what it promised
  local s, broken = walksat(f)
  local work = { effort = SEARCH_EFFORT, literals = 1 }
  for _, clause in ipairs(f.clauses) do work.literals = work.literals + #clause end
  for allowed = 0, broken - 1 do
    local is_true = dpll(f, allowed, work)
    if is_true then s, broken = true_variables(f, is_true), allowed end
    if is_true or work.effort < 0 then break end
  end
  cache[f] = { s = s, x = #f.clauses - broken }
  return cache[f]
end

-- About 4.3 clauses a variable, where random formulas are hardest.
local function random_formula()
  local variables, clauses = math.random(8, 12), {}
  for c = 1, math.ceil(4.3 * variables) do
    clauses[c] = {}
    for i = 1, 3 do clauses[c][i] = math.random(variables) * (2 * math.random(0, 1) - 1) end
  end
  return scg.make_cnf(variables, clauses)
end

return {
  propose = function(p)
    local f = p.given.f or random_formula()
    local wants_count = p.family == "MaxSat" and not p.given.x
    return { f = not p.given.f and f or nil, x = wants_count and optimum(f).x or nil }
  end,

  position = function(p)
    local claimed = p.params.x or #p.params.f.clauses
    return optimum(p.params.f).x == claimed and "verifier" or "falsifier"
  end,

  value = function(p) return optimum(p.params.f).s end,
}
