-- The fast route for large collections. A kernel model is replaced by the linear function of
-- square-rooted histograms that best repeats its decisions on its own training examples (ridge
-- regression), so a shot costs one product for each concept instead of one distance for each example.
local base = require("moonreel.native.base")
local kernels = require("moonreel.learn.kernels")
local loops = require("moonreel.native.concepts")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local tables = require("moonreel.util.tables")

---@class moonreel.LinearPart
---@field feature string
---@field grid? {scales: number[], offsets: number[]} Takes values that are not histograms to bytes.
---@field weights moonreel.Matrix `i8`, concepts x dims.
---@field scales number[] Of each concept's weights.
---@field offsets number[]

---@class moonreel.LinearModel
---@field parts moonreel.LinearPart[]

local linear = {}

linear.FROM_SHOTS = 20000

-- Narrow features have cheap kernels, and need their curvature.
local LEAST_BINS = 4096
-- The ridge is for examples of unit variance. Cross-validated AP is level from 0.01 to 0.25.
local RIDGE, MOST_EXAMPLES, DIMS_AT_ONCE = 0.05, 6000, 4096

---@param model moonreel.Model
---@return boolean
function linear.suits(model)
  local bins = 0
  for _, feature in ipairs(model.basis and model:needs() or {}) do
    local histogram = feature.kernel == "chi2" or feature.kernel == "intersection"
    bins = math.max(bins, histogram and feature.dims or 0)
  end
  return bins >= LEAST_BINS
end

---@param part {grid?: table}
---@param rows moonreel.Matrix
---@return moonreel.Matrix
local function as_bytes(part, rows)
  if not part.grid then return rows:type() == "root8" and rows or rows:astype("root8") end
  return native.affine(rows, part.grid.scales, part.grid.offsets):astype("u8")
end

---One step for all columns, so that distances keep their proportions.
---@param rows moonreel.Matrix
---@return {scales: number[], offsets: number[]}
local function grid_of(rows)
  local summary, widest = native.summarise(rows), 1e-20
  for column, highest in ipairs(summary.highest) do
    widest = math.max(widest, highest - summary.lowest[column])
  end
  local offsets = tables.map(summary.highest, function(highest, column)
    return 127.5 - (highest + summary.lowest[column]) / 2 * 200 / widest
  end)
  return { scales = odds.repeated(200 / widest, #offsets), offsets = offsets }
end

---Calls `use` with the centred vectors of some columns at a time, and their means.
---@param bytes moonreel.Matrix
---@param use fun(centred: moonreel.Matrix, means: number[])
local function each_stripe(bytes, use)
  for first = 1, bytes:cols(), DIMS_AT_ONCE do
    use(loops.centred(bytes, first, math.min(first + DIMS_AT_ONCE - 1, bytes:cols())))
    collectgarbage("step")
  end
end

---The examples that weigh most in the model.
---@param model moonreel.Model
---@return moonreel.Examples
local function examples_of(model)
  local basis = model.basis --[[@as moonreel.Examples]]
  if basis.count <= MOST_EXAMPLES then return basis end
  local coefficients = base.beside(tables.pluck(model.state.terms, "coefficients")):transpose()
  local lightness = native.blend({ base.matrix(native.summarise(coefficients).deviation) }, { -1 })
  return basis:detached(
    require("moonreel.native.store").smallest(lightness:transpose(), MOST_EXAMPLES)
  )
end

---@param part table Gains its weights, scales and offsets.
---@param bytes moonreel.Matrix
---@param dual moonreel.Matrix Examples x concepts.
local function set_weights(part, bytes, dual)
  local stripes, means = {}, {}
  each_stripe(bytes, function(centred, own)
    stripes[#stripes + 1] = native.product(centred, dual, { transpose_a = true })
    tables.extend(means, own)
  end)
  local weights = base.stack(stripes)
  local range = native.summarise(weights)
  local steps = tables.map(range.highest, function(highest, c)
    return loops.MOST_WEIGHT / math.max(highest, -range.lowest[c], 1e-30)
  end)
  local rounded = native.affine(weights, steps, odds.repeated(0, #steps)):astype("i8")
  local at_mean = native.product(base.matrix(means), rounded:astype("f32"))
  part.weights, part.scales, part.offsets = rounded:transpose(), {}, {}
  for c, step in ipairs(steps) do
    part.scales[c], part.offsets[c] = 1 / step, -at_mean:get(1, c) / step
  end
end

---@param model moonreel.Model One that `suits`.
---@return moonreel.LinearModel
function linear.distil(model)
  local examples, features, total = examples_of(model), model:needs(), 0
  for _, feature in ipairs(features) do
    total = total + feature.weight
  end
  local parts, bytes, factors, gram = {}, {}, {}, nil
  for index, feature in ipairs(features) do
    local rows, own = examples:values(feature.name), nil
    parts[index] = { feature = feature.name }
    parts[index].grid = rows:type() ~= "root8" and feature.kernel ~= "chi2" and grid_of(rows) or nil
    bytes[index] = as_bytes(parts[index], rows)
    each_stripe(bytes[index], function(centred)
      own = native.blend({ native.dot_products(centred), own }, { 1, own and 1 })
    end)
    factors[index] = feature.weight
      / total
      * kernels.scale(kernels.kind("linear"), own --[[@as moonreel.Matrix]])
    gram = native.blend({ own, gram }, { factors[index], gram and 1 })
  end
  local decisions = model:decide(examples:subset(nil, model.features))
  local means, ones = native.summarise(decisions).mean, odds.repeated(1, decisions:cols())
  local centred = native.affine(decisions, ones, native.blend({ base.matrix(means) }, { -1 }))
  local dual = loops.ridge(gram, centred, RIDGE):astype("f32")
  for index, part in ipairs(parts) do
    set_weights(part, bytes[index], native.blend({ dual }, { factors[index] }))
  end
  for c, mean in ipairs(means) do
    parts[1].offsets[c] = parts[1].offsets[c] + mean
  end
  return { parts = parts }
end

---@param distilled moonreel.LinearModel
---@param frames moonreel.Frames
---@return moonreel.Matrix decisions
function linear.decide(distilled, frames)
  local terms = tables.map(distilled.parts, function(part)
    return frames.map(part.feature, function(rows)
      return native.affine(
        loops.project(as_bytes(part, rows), part.weights),
        part.scales,
        part.offsets
      )
    end)
  end)
  return native.blend(terms, odds.repeated(1, #terms))
end

return linear
