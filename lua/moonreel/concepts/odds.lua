-- Detectors pass log-odds to each other: a column for each concept, with NaN for no opinion.
local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

local odds = {}

---@alias moonreel.Sigmoid {a: number[], b: number[]}

local LAST, FLAT = -1e30, 1e-6

---@param value any
---@param count integer
---@return any[]
function odds.repeated(value, count)
  local list = {}
  for index = 1, count do
    list[index] = value
  end
  return list
end

---Platt's sigmoid for each column.
---@param held_out moonreel.Matrix
---@param labels moonreel.Matrix
---@return moonreel.Sigmoid
function odds.calibrate(held_out, labels)
  local a, b = native.platt(held_out, labels)
  return { a = a, b = b }
end

---One sigmoid for all columns.
---@param held_out moonreel.Matrix
---@param labels moonreel.Matrix
---@return moonreel.Sigmoid
function odds.calibrate_together(held_out, labels)
  local size = labels:rows() * labels:cols()
  local a, b = native.platt(held_out:reshape(size, 1), labels:reshape(size, 1))
  return { a = odds.repeated(a[1], labels:cols()), b = odds.repeated(b[1], labels:cols()) }
end

---@param values moonreel.Matrix
---@param sigmoid moonreel.Sigmoid
---@return moonreel.Matrix
function odds.of(values, sigmoid)
  return native.blend({ native.affine(values, sigmoid.a, sigmoid.b) }, { -1 })
end

---@param values moonreel.Matrix
---@return moonreel.Matrix
function odds.probabilities(values)
  return native.sigmoid(values, odds.repeated(-1, values:cols()), odds.repeated(0, values:cols()))
end

---@param column moonreel.Matrix
---@return moonreel.Matrix
function odds.from_probabilities(column)
  local values = tables.map(column:values(), function(probability)
    probability = math.min(math.max(probability, 1e-30), 1 - 1e-8) -- NaN passes through
    return { math.log(probability / (1 - probability)) }
  end)
  return #values > 0 and base.matrix(values) or column
end

---@param values moonreel.Matrix
---@param value number What absent ones become.
---@return moonreel.Matrix
function odds.filled(values, value)
  return native.merge({ values, base.filled(values:rows(), values:cols(), value) }, "first")
end

---NaN where a value is absent, and 0 elsewhere.
---@param values moonreel.Matrix
---@return moonreel.Matrix
function odds.absence(values)
  return native.affine(values, odds.repeated(0, values:cols()), odds.repeated(0, values:cols()))
end

---For each concept, the candidate with the highest AP. The earlier wins a tie, and a shot
---without a score counts as ranked last.
---@param candidates moonreel.Matrix[]
---@param labels moonreel.Matrix
---@return integer[] choices
---@return number[] ap
function odds.best(candidates, labels)
  local choices, highest = odds.repeated(1, labels:cols()), odds.repeated(-1, labels:cols())
  for index, candidate in ipairs(candidates) do
    for c, ap in ipairs(native.ap(odds.filled(candidate, LAST), labels)) do
      if ap > highest[c] then
        choices[c], highest[c] = index, ap
      end
    end
  end
  return choices, highest
end

---Each concept's column from the candidate chosen for it.
---@param candidates table<integer, moonreel.Matrix>
---@param choices integer[]
---@return moonreel.Matrix
function odds.pick(candidates, choices)
  return base.beside(tables.map(choices, function(choice, c)
    return candidates[choice]:columns { c }
  end))
end

---@class moonreel.Piece
---@field values moonreel.Matrix
---@field rows? moonreel.Indices
---@field cols? integer[]
---@field seconds? number
---@field summary? moonreel.Summary Of the held-out log-odds that calibrated its model.

---The mean of the folds' summaries. A deviation is 0 if any fold's is.
---@param pieces moonreel.Piece[]
---@return {mean: number[], deviation: number[]}
local function mean_summary(pieces)
  local means, deviations, counts, flat = {}, {}, {}, {}
  for _, piece in ipairs(pieces) do
    for index, c in ipairs(piece.cols) do
      means[c] = (means[c] or 0) + piece.summary.mean[index]
      deviations[c] = (deviations[c] or 0) + piece.summary.deviation[index]
      counts[c], flat[c] = (counts[c] or 0) + 1, flat[c] or piece.summary.deviation[index] < FLAT
    end
  end
  for c, count in pairs(counts) do
    means[c], deviations[c] = means[c] / count, flat[c] and 0 or deviations[c] / count
  end
  return { mean = means, deviation = deviations }
end

---Puts the folds of each concept on one scale. Each fold's sigmoid is fitted to few groups, and its
---error would shuffle the folds against each other (0.05 of mean AP on 45 groups of clips).
---@param pieces moonreel.Piece[]
---@param target? {mean: number[], deviation: number[]} Default: the mean of theirs.
---@return moonreel.Piece[]
function odds.aligned(pieces, target)
  local common = mean_summary(pieces)
  target = target or common
  return tables.map(pieces, function(piece)
    local scales, offsets = odds.repeated(1, #piece.cols), odds.repeated(0, #piece.cols)
    for index, c in ipairs(piece.cols) do
      if math.min(common.deviation[c], target.deviation[c]) >= FLAT then
        scales[index] = target.deviation[c] / piece.summary.deviation[index]
        offsets[index] = target.mean[c] - piece.summary.mean[index] * scales[index]
      end
    end
    return tables.merge(piece, { values = native.affine(piece.values, scales, offsets) })
  end)
end

return odds
