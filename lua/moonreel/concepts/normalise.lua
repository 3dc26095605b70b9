-- Ways to put detectors on one scale, from statistics of their scores on training shots.
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local tables = require("moonreel.util.tables")

---@alias moonreel.Summary {mean: number[], deviation: number[], lowest: number[], highest: number[]}

---@param values moonreel.Matrix
---@param origins number[]
---@param units number[]
---@return moonreel.Matrix
local function measured_from(values, origins, units)
  local scales = tables.map(units, function(unit)
    return unit > 1e-9 and 1 / unit or 1
  end)
  local offsets = tables.map(origins, function(origin, c)
    return -origin * scales[c]
  end)
  return native.affine(values, scales, offsets)
end

---@type table<string, fun(log_odds: moonreel.Matrix, summary: moonreel.Summary): moonreel.Matrix>
local normalise = {}

function normalise.raw(values)
  return values
end

normalise.probability = odds.probabilities

function normalise.zscore(values, summary)
  return measured_from(values, summary.mean, summary.deviation)
end

function normalise.range(values, summary)
  local spans = tables.map(summary.highest, function(highest, c)
    return highest - summary.lowest[c]
  end)
  return measured_from(values, summary.lowest, spans)
end

function normalise.sigmoid(values, summary)
  return odds.probabilities(normalise.zscore(values, summary))
end

return normalise
