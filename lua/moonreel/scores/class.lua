-- The Scores type and the ways to read it. The other files of this folder add its operators.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")

---A score, or none, for each item of a set. Scores never change; `#s` counts the scored items.
---They are ordered by score, and ties by id, both descending.
---@class moonreel.Scores
---@operator add(moonreel.Operand): moonreel.Scores
---@operator sub(moonreel.Operand): moonreel.Scores
---@operator mul(moonreel.Operand): moonreel.Scores
---@operator div(moonreel.Operand): moonreel.Scores
---@operator pow(moonreel.Operand): moonreel.Scores
---@operator band(moonreel.Scores): moonreel.Scores
---@operator bor(moonreel.Scores): moonreel.Scores
---@operator bnot: moonreel.Scores
---@operator unm: moonreel.Scores
---@operator len: integer
local Scores = {}

---@alias moonreel.Operand moonreel.Scores|number

local COUNT = { "integer", min = 0 }

---@class moonreel.Ranked
---@field id string
---@field score number
---@field position integer In the item set.
---@field rank integer From 1.

rank.scores_metatable.__len = rank.summary -- its first result is the count
rank.scores_metatable.__index = setmetatable(Scores, {
  __index = function(_, name)
    error(errors.describe_unknown("method of Scores", name, Scores), 2)
  end,
})

---The set of items that the scores are about.
---@return moonreel.Items
function Scores:items()
  return rank.items_of(self)
end

---An item's score, or nil if it has none.
---@param id string
---@return number?
function Scores:get(id)
  return rank.get(self, id)
end

---The lowest and the highest score; nothing if there are no scores.
---@return number? lowest
---@return number? highest
function Scores:range()
  local _, lowest, highest = rank.summary(self)
  return lowest, highest
end

---The positions of the best items, best first, and their scores, as two columns.
---@param count? integer Default: all.
---@return moonreel.Matrix positions
---@return moonreel.Matrix scores
function Scores:positions(count)
  return rank.best(self, options.value("ranking", "the count", count, COUNT))
end

---The best items as a list of `{id, score, position, rank}`.
---@param count? integer Default: all.
---@return moonreel.Ranked[]
function Scores:ranking(count)
  local positions, values = self:positions(count)
  local items, scores, ranking = self:items(), values:values(), {}
  for place, position in ipairs(positions:values()) do
    local id = rank.id(items, position)
    ranking[place] = { id = id, score = scores[place], position = position, rank = place }
  end
  return ranking
end

---The ids of the best items, best first.
---@param count? integer Default: all.
---@return string[]
function Scores:ids(count)
  local items, ids = self:items(), {}
  for place, position in ipairs(self:positions(count):values()) do
    ids[place] = rank.id(items, position)
  end
  return ids
end

---A table from id to score.
---@return table<string, number>
function Scores:totable()
  local scores = {}
  for _, row in ipairs(self:ranking()) do
    scores[row.id] = row.score
  end
  return scores
end

---An `f64` column with a row for each item of the set, NaN where it has no score.
---@return moonreel.Matrix
function Scores:column()
  return rank.column(self)
end

---What each named source contributed to an item's score.
---@param item string|integer An id, or a rank in these Scores.
---@return moonreel.Explanation
function Scores:explain(item)
  local id = item
  if type(item) == "number" and item >= 1 then id = self:ids(item)[item] end
  if type(id) ~= "string" then error("explain: there is no item at rank " .. tostring(item), 0) end
  return require("moonreel.scores.explain")(self, id)
end

---The best items as a ranked table in text, as `print` shows them.
---@param count? integer Default 20.
---@return string
function Scores:table(count)
  return require("moonreel.scores.table")(self, count or 20)
end

rank.scores_metatable.__tostring = Scores.table

return Scores
