-- Operators that work item by item, each with its rule for absent items.
---@class moonreel.Scores
local Scores = require("moonreel.scores.class")
local errors = require("moonreel.util.errors")
local make = require("moonreel.scores.make")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local trace = require("moonreel.scores.origin").trace

local combine = rank.combine

---@param operand any
---@return boolean
local function is_number(operand)
  if make.is(operand) then return false end
  if math.type(operand) and operand == operand then return true end
  local got = operand ~= operand and "NaN" or operand == nil and "nil" or "a " .. type(operand)
  error("Scores combine with Scores and numbers, not with " .. got, 0)
end

---What an absent item is worth in a sum: zero or the lowest score, whichever is lower.
---@param operand moonreel.Operand
---@return number?
local function floor(operand)
  return not is_number(operand) and rank.floor(operand) or nil
end

---An operator that keeps the items that both sides have.
---@param operator string
---@param x moonreel.Operand
---@param y moonreel.Operand
---@return moonreel.Scores
local function both(operator, x, y)
  if is_number(x) and is_number(y) then errors.fail("call methods of Scores with a colon") end
  is_number(y)
  return trace(combine(operator, x, y), x, y)
end

---An operator that keeps the items that either side has, with the floor standing in for the other.
---@param operator string
---@param sharing moonreel.Sharing
---@param x moonreel.Operand
---@param y moonreel.Operand
---@return moonreel.Scores
local function either(operator, sharing, x, y)
  if is_number(x) or is_number(y) then return both(operator, x, y) end
  local x_floor, y_floor = floor(x), floor(y)
  -- Carrying the sum of the floors makes a + b + c the same in any order.
  local result =
    combine(operator, x, y, x_floor, y_floor, operator == "add" and x_floor + y_floor or nil)
  return trace(result, x, y, sharing, x_floor, y_floor)
end

local operators = rank.scores_metatable

function operators.__add(x, y)
  if x == 0 then return y end -- a running total starts for free, and keeps the floor
  return either("add", "sum", x, y)
end

function operators.__sub(x, y)
  return either("subtract", "difference", x, y)
end

function operators.__mul(x, y)
  if is_number(x) then
    x, y = y, x
  end
  local known = is_number(y) and y > 0 and rank.floor(x, true)
  if not known then return both("multiply", x, y) end
  return trace(combine("multiply", x, y, nil, nil, known * y), x)
end

function operators.__div(x, y)
  if y == 0 then errors.fail("Scores cannot be divided by zero") end
  local known = is_number(y) and y > 0 and rank.floor(x, true)
  if not known then return both("divide", x, y) end
  return trace(combine("divide", x, y, nil, nil, known / y), x)
end

function operators.__pow(x, y)
  return both("power", x, y)
end

function operators.__unm(x)
  return both("subtract", 0, x)
end

---The lower score of each item that either side has; absence counts as in a sum. Also `a & b`.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:min(other)
  return either("min", "pick", self, other)
end

---The higher score of each item that either side has. Also `a | b`.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:max(other)
  if is_number(self) or is_number(other) then return both("max", self, other) end
  return trace(combine("max", self, other, -math.huge, -math.huge), self, other, "pick")
end

operators.__band, operators.__bor = Scores.min, Scores.max

function operators.__bnot(x)
  return 1 - x:fill(0)
end

---A mask: 1 where the score is greater than the other, else 0.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:gt(other)
  return both("less", other, self)
end

---A mask: 1 where the score is at least the other, else 0.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:ge(other)
  return both("at_most", other, self)
end

---A mask: 1 where the score is less than the other, else 0.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:lt(other)
  return both("less", self, other)
end

---A mask: 1 where the score is at most the other, else 0.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:le(other)
  return both("at_most", self, other)
end

---A mask: 1 where the score equals the other, else 0.
---@param other moonreel.Operand
---@return moonreel.Scores
function Scores:eq(other)
  return both("equal", self, other)
end

function operators.__lt()
  errors.fail("Lua's < and > cannot give a mask; use s:lt(x), s:le(x), s:gt(x) or s:ge(x)")
end
operators.__le = operators.__lt

---1 for each item that has a score.
---@return moonreel.Scores
function Scores:present()
  return combine("at_most", self, math.huge, nil, nil, 0)
end

---e to the power of each score.
---@return moonreel.Scores
function Scores:exp()
  return both("exp", self, 0)
end

---The natural logarithm of each positive score; the other items become absent.
---@return moonreel.Scores
function Scores:log()
  return both("log", self, 0)
end

---The absolute value of each score.
---@return moonreel.Scores
function Scores:abs()
  return self:max(-self)
end

---Passes each score through a function, which returns the new score or nil for none.
---@param change fun(score: number): number?
---@return moonreel.Scores
function Scores:map(change)
  return trace(rank.map(self, change), self)
end

---Gives a score to every item that has none, also to those met later in other Scores.
---@param score number
---@return moonreel.Scores
function Scores:fill(score)
  return trace(rank.fill(self, score), self)
end

---The best items only.
---@param count integer
---@return moonreel.Scores
function Scores:top(count)
  if count == nil then error("top: say how many, as in s:top(10)", 0) end
  return trace(rank.top(self, count), self)
end

---Keeps the items for which a mask has a score other than 0.
---@param mask moonreel.Scores
---@return moonreel.Scores
function Scores:where(mask)
  options.expect("where", "the mask", mask, "Scores")
  return trace(combine("where", self, rank.project(mask, self)), self)
end

---@param items string[]|moonreel.Scores
---@return moonreel.Scores
local function membership(items)
  if make.is(items) then return Scores.present(items) end
  if type(items) ~= "table" then
    errors.fail("expected a list of ids or Scores, got a %s", type(items))
  end
  if #items == 0 and next(items) then
    errors.fail("expected a list of ids, not a table keyed by them")
  end
  local ones = {}
  for _, id in ipairs(items) do
    ones[id] = 1
  end
  return make.from_table(ones)
end

---Keeps the listed items, or those that other Scores have.
---@param items string[]|moonreel.Scores
---@return moonreel.Scores
function Scores:only(items)
  return self:where(membership(items))
end

---Drops the listed items, or those that other Scores have.
---@param items string[]|moonreel.Scores
---@return moonreel.Scores
function Scores:without(items)
  local listed = rank.project(membership(items), self)
  return self:where(combine("subtract", self:present(), listed, nil, 0))
end

---The same scores as a source that `explain` reports. What they were made from is forgotten.
---@param name? string With none, they are only forgotten.
---@return moonreel.Scores
function Scores:named(name)
  if name ~= nil and type(name) ~= "string" then errors.fail("named: the name must be a string") end
  return rank.set_origin(rank.copy(self), name and { name = name })
end

---The name that `named` gave, if any.
---@return string?
function Scores:name()
  local origin = rank.origin(self)
  return origin and origin.name
end
