-- Detectors whose probabilities are the columns of a feature, such as the audio segmenter's.
local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")

local stated = {}

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function stated.score(node, shots)
  local feature, frames, pieces = node.features[1], shots:frames(node.features, 0), {}
  for column = 1, frames.examples.count > 0 and feature.dims or 0 do
    local values = odds.from_probabilities(frames.examples:values(feature.name):columns { column })
    pieces[column] = { values = values, rows = frames.rows, cols = base.sequence(column, column) }
  end
  return native.assemble(shots.count, feature.dims, pieces)
end

return stated
