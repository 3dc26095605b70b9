-- Shares an item's score out among the named sources that it was made from.
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local make = require("moonreel.scores.make")
local rank = require("moonreel.native.rank")

---@class moonreel.Contribution
---@field name string Of the source, or "(unnamed)" for the rest.
---@field contribution number Its part of the score. The parts add up to the score.
---@field score? number The source's own score for the item, if it has one.
---@field rank? integer The item's rank in the source.

---A list of contributions, largest first, which prints as a table.
---@class moonreel.Explanation
---@field id string
---@field score? number
---@field [integer] moonreel.Contribution
local Explanation = {}

local UNNAMED = "(unnamed)"

function Explanation:__tostring()
  if not self.score then return format.printable(self.id) .. " has no score" end
  local rows = { { "source", "contribution", "own score", "own rank" } }
  for index, part in ipairs(self) do
    local own = part.score and ("%.4f"):format(part.score) or "-"
    rows[index + 1] = { part.name, ("%.4f"):format(part.contribution), own, part.rank or "-" }
  end
  return ("%s scores %.4f\n%s"):format(format.printable(self.id), self.score, format.table(rows))
end

---Splits a step's part of the final score between its two operands.
---@param origin moonreel.Origin
---@param score number? The step's own.
---@param amount number
---@param id string
---@param summed boolean Whether the step is a term of the final sum, so its own terms may cancel.
---@return number
---@return number
local function shares(origin, score, amount, id, summed)
  local x, y = origin[1], origin[2]
  if origin.sharing then
    local stand_ins = origin.stand_ins or {}
    local x_score, y_score = rank.get(x, id) or stand_ins[1], rank.get(y, id) or stand_ins[2]
    if origin.sharing == "pick" then
      if x_score == score then return amount, 0 end
      return 0, amount
    end
    x_score, y_score = x_score or 0, (y_score or 0) * (origin.sharing == "sum" and 1 or -1)
    local total = x_score + y_score
    if summed and total == amount then return x_score, y_score end
    if total ~= 0 and math.abs(total) < math.huge then
      return amount * (x_score / total), amount * (y_score / total)
    end
  end
  if not rank.origin(y) then return amount, 0 end
  if not rank.origin(x) then return 0, amount end
  return amount / 2, amount / 2
end

---The Scores in the history of `result`, each before all that it was made from.
---@param result moonreel.Scores
---@return moonreel.Scores[]
local function history(result)
  local users, pending = { [result] = 0 }, { result }
  for _, scores in ipairs(pending) do
    for _, operand in ipairs(rank.origin(scores) or {}) do
      if make.is(operand) then
        if not users[operand] then pending[#pending + 1] = operand end
        users[operand] = (users[operand] or 0) + 1
      end
    end
  end
  local ordered = { result }
  for _, scores in ipairs(ordered) do
    for _, operand in ipairs(rank.origin(scores) or {}) do
      if users[operand] then
        users[operand] = users[operand] - 1
        if users[operand] == 0 then ordered[#ordered + 1] = operand end
      end
    end
  end
  return ordered
end

---@param source moonreel.Scores
---@param id string
---@return integer?
local function rank_in(source, id)
  local score = source:get(id)
  if not score or not source:items():position(id) then return nil end
  local tied = source:where(source:eq(score))
  return math.tointeger(source:gt(score):total() + (tied:ranks():get(id) or 1))
end

---@param a any
---@param b any
---@return boolean
local function larger_first(a, b)
  return a.contribution > b.contribution or a.contribution == b.contribution and a.name < b.name
end

---@param result moonreel.Scores
---@param id string
---@return moonreel.Explanation
return function(result, id)
  if not result:items():position(id) then errors.fail("explain: there is no item '%s'", id) end
  local explanation = setmetatable({ id = id, score = result:get(id) }, Explanation)
  if not explanation.score then return explanation end
  local amounts, summed, parts = { [result] = explanation.score }, { [result] = true }, {}
  for _, scores in ipairs(history(result)) do
    local origin, amount = rank.origin(scores), amounts[scores] or 0
    if origin and not origin.name then
      for index, share in ipairs { shares(origin, scores:get(id), amount, id, summed[scores]) } do
        local operand = origin[index]
        if make.is(operand) then
          amounts[operand] = (amounts[operand] or 0) + share
          summed[operand] = summed[scores] and origin.sharing == "sum"
        end
      end
    elseif origin or amount ~= 0 then
      local name = origin and origin.name or UNNAMED
      if not parts[name] then
        parts[name] = { name = name, contribution = 0 }
        explanation[#explanation + 1] = parts[name]
      end
      local part = parts[name]
      part.contribution = part.contribution + amount
      if origin and not part.score then
        part.score, part.rank = scores:get(id), rank_in(scores, id)
      end
    end
  end
  table.sort(explanation, larger_first)
  return explanation
end
