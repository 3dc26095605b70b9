-- Detectors that a pretrained model gives without labels: a classifier's classes, or texts in the
-- space of its embedding. A shot scores as its best frame does.
local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local native = require("moonreel.native.models")
local tables = require("moonreel.util.tables")

local pretrained = {}

local EVERY_FRAME = 10

---@class moonreel.PretrainedNode: moonreel.DetectorNode
---@field classes integer[] The logits that are concepts.
---@field texts? moonreel.Matrix The logits are the products with these rows; else the feature's own.
---@field first_rival? integer Classes compete with the logits from here on; else each stands alone.

---@param node moonreel.PretrainedNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function pretrained.score(node, shots)
  local frames = shots:frames(node.features, EVERY_FRAME)
  if frames.examples.count == 0 then return learn.assemble(shots.count, #node.classes, {}) end
  local values = base.matrix(frames.examples:values(node.features[1].name), "f32")
  if node.texts then values = learn.dot_products(native.unit(values), node.texts) end
  if node.first_rival then
    values = native.log_odds(values, node.classes[#node.classes], node.first_rival)
  end
  values = values:columns(node.classes)
  local layers = tables.map(frames.layers, function(layer)
    local piece = { values = values:take(layer), rows = frames.rows:take(layer) }
    return learn.assemble(shots.count, #node.classes, { piece })
  end)
  return learn.merge(layers, "max")
end

return pretrained
