-- Scores shots of a collection with trained detectors, a block at a time.
local Examples = require("moonreel.learn.examples")
local Shots = require("moonreel.concepts.shots")
local linear = require("moonreel.concepts.linear")
local log = require("moonreel.util.log")
local odds = require("moonreel.concepts.odds")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local SHOTS_AT_ONCE = 2048

---@param c moonreel.Collection
---@param detectors table As `runs.data` returns them.
---@param positions moonreel.Matrix
---@return moonreel.ScoreBlock[]
return function(c, detectors, positions)
  local count = positions:rows()
  if count >= linear.FROM_SHOTS then runs.route_for(detectors, count) end
  local node = runs.from_data(detectors)
  local progress <close> = log.progress("scoring", "shot")
  return tables.map(Examples.runs(count, SHOTS_AT_ONCE), function(rows)
    local some = positions:take(rows)
    local scores = odds.probabilities(runs.score(node, Shots.of(c, some)))
    local done = rows:get(rows:rows()) --[[@as integer]]
    progress:update(done / count, done)
    collectgarbage() -- the block's distances
    return { scores = scores, positions = some }
  end)
end
