-- Normalisations. Each keeps the order and the absent items, and defines the all-equal case.
---@class moonreel.Scores
local Scores = require("moonreel.scores.class")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local trace = require("moonreel.scores.origin").trace

---@param scores moonreel.Scores
---@return number lowest
---@return number highest
local function finite_range(scores)
  local _, lowest, highest = rank.summary(scores)
  if not (lowest and highest) then return 0, 0 end
  local finite = highest - lowest < math.huge
  if not finite then
    errors.fail("scores from %s to %s cannot be scaled; normalise by rank", lowest, highest)
  end
  return lowest, highest
end

---The sum of the scores.
---@return number
function Scores:total()
  return rank.total(self)
end

---The mean score and the population's standard deviation; nothing if there are no scores.
---@return number? mean
---@return number? deviation
function Scores:moments()
  local count, lowest, highest = rank.summary(self)
  if lowest == highest then return lowest, lowest and 0 end
  local mean = self:total() / count
  -- Scaled, so that squares neither overflow nor vanish.
  local span = highest - lowest
  local offset = rank.combine("divide", rank.combine("subtract", self, mean), span)
  return mean, span * math.sqrt((offset * offset):total() / count)
end

---Range normalisation: the lowest score becomes 0 and the highest 1. Equal scores all become 1.
---@return moonreel.Scores
function Scores:minmax()
  local lowest, highest = finite_range(self)
  if lowest == highest then return trace(self:present(), self) end
  local shifted = rank.combine("subtract", self, lowest)
  return trace(rank.combine("divide", shifted, highest - lowest, nil, nil, 0), self)
end

---Statistical normalisation: mean 0 and deviation 1. Equal scores all become 0.
---@return moonreel.Scores
function Scores:zscore()
  finite_range(self)
  local mean, deviation = self:moments()
  if not mean then return self end
  return (self - mean) / (deviation > 0 and deviation or 1)
end

---The logistic function 1 / (1 + exp(-slope (score - centre))).
---@param slope? number Default 1.
---@param centre? number Default 0.
---@return moonreel.Scores
function Scores:sigmoid(slope, centre)
  slope = options.value("sigmoid", "slope", slope, { "number", default = 1 })
  centre = options.value("sigmoid", "centre", centre, { "number", default = 0 })
  return 1 / (1 + ((centre - self) * slope):exp())
end

---Divides by the highest score or, if none is positive, by the largest magnitude.
---@return moonreel.Scores
function Scores:maxnorm()
  local lowest, highest = finite_range(self)
  local scale = highest > 0 and highest or -lowest
  return scale > 0 and self / scale or self
end

---Shifts the lowest score to 0 and scales the total to 1. Equal scores share it.
---@return moonreel.Scores
function Scores:sumnorm()
  local scaled = self:minmax()
  return #self > 0 and scaled / scaled:total() or self
end

---Each item's rank, from 1 for the best.
---@return moonreel.Scores
function Scores:ranks()
  return trace(rank.by_rank(self), self)
end

---Gives the best item the first value of a list, the next the second, and so on; 0 past its end.
---@param values number[]|moonreel.Matrix
---@return moonreel.Scores
function Scores:by_rank(values)
  options.value("by_rank", "values", values, { "table|userdata", required = true })
  return trace(rank.by_rank(self, values), self)
end

---Rank normalisation: 1 - (rank - 1) / depth, and 0 below that depth.
---@param depth? integer Default: the number of scores.
---@return moonreel.Scores
function Scores:ranknorm(depth)
  depth = options.value("ranknorm", "depth", depth, { "integer", min = 1 }) or math.max(#self, 1)
  return ((depth + 1 - self:ranks()) / depth):max(0)
end
