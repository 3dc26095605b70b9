-- Some concepts of several sets of detectors, side by side, as a lexicon holds them.
local base = require("moonreel.native.base")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local joined = {}

---@param node moonreel.DetectorNode Its `slots` are the columns to keep of each child.
---@param shots moonreel.Shots
---@return moonreel.Matrix
function joined.score(node, shots)
  return base.beside(tables.map(node.children, function(child, index)
    return runs.score(child, shots):columns(node.slots[index])
  end))
end

return joined
