-- Aggregates of a list of Scores. Each looks only at the sources that have the item.
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local tables = require("moonreel.util.tables")
local trace = require("moonreel.scores.origin").trace

local aggregate = {}

---@param sources moonreel.Scores[]
---@return moonreel.Scores[]
local function aligned(sources)
  return rank.align(options.expect("scores", "the sources", sources, "Scores[]"))
end

---@param sources moonreel.Scores[]
---@param operator string
---@param neutral number
---@param sharing moonreel.Sharing
---@return moonreel.Scores
local function fold(sources, operator, neutral, sharing)
  sources = aligned(sources)
  local result = sources[1]
  for index = 2, #sources do
    local source = sources[index]
    result =
      trace(rank.combine(operator, result, source, neutral, neutral), result, source, sharing)
  end
  return result
end

---Each item's sum, to which an absent item adds nothing.
---@param sources moonreel.Scores[]
---@return moonreel.Scores
function aggregate.sum(sources)
  return fold(sources, "add", 0, "sum")
end

---The number of sources that have each item.
---@param sources moonreel.Scores[]
---@return moonreel.Scores
function aggregate.count(sources)
  return aggregate.sum(tables.map(aligned(sources), function(source)
    return source:present()
  end))
end

---Each item's highest score.
---@param sources moonreel.Scores[]
---@return moonreel.Scores
function aggregate.highest(sources)
  return fold(sources, "max", -math.huge, "pick")
end

---Each item's lowest score among the sources that have it.
---@param sources moonreel.Scores[]
---@return moonreel.Scores
function aggregate.lowest(sources)
  return fold(sources, "min", math.huge, "pick")
end

---Each item's median score among the sources that have it.
---@param sources moonreel.Scores[]
---@return moonreel.Scores
function aggregate.median(sources)
  return trace(rank.median(sources), aggregate.sum(sources))
end

---Orders the items by the sources' vote on each pair, and scores n items from n down to 1.
---@param sources moonreel.Scores[]
---@param weights number[] The votes of each source.
---@return moonreel.Scores
function aggregate.majority(sources, weights)
  local ranks = tables.map(aligned(sources), function(source)
    return source:ranks()
  end)
  local reciprocals = tables.map(ranks, function(source)
    return 1 / source
  end)
  return trace(rank.majority(ranks, weights), aggregate.sum(reciprocals))
end

return aggregate
