-- RS-Bag's base models on some columns of one feature: training them, and packing them to score.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.Subspace
---@field feature string
---@field columns? moonreel.Matrix Default: all.
---@field grid {spaces: table[]?, gammas: number[], ratios: number[], costs: number[]}
---@field normalisations string[]

---@class moonreel.BaseModel
---@field point integer Of the grid.
---@field ap number In cross-validation; NaN without any.
---@field bias number
---@field rows moonreel.Matrix Its support vectors among the examples.
---@field coefficients moonreel.Matrix
---@field output? integer The column of scores that it adds to.
---@field weight? number

local subspace = {}

subspace.NORMALISATIONS = {
  even = { scaling = "even" },
  zscore = { scaling = "deviation" },
  range = { scaling = "range" },
  root = { scaling = "even", root = true },
}

local ROWS_FOR_A_SPACE, VALUES_AT_ONCE = 1000, 1 << 26

---The rows of some examples, cut to the subspace.
---@param examples moonreel.Examples
---@param within {feature: string, columns: moonreel.Matrix?}
---@return moonreel.Matrix
function subspace.values(examples, within)
  local values = examples:values(within.feature)
  if not within.columns then return values end
  if values:type() ~= "root8" then return values:columns(within.columns) end
  local runs = Examples.runs(values:rows(), VALUES_AT_ONCE // values:cols() + 1)
  return base.stack(tables.map(runs, function(rows)
    return values:take(rows):astype("f32"):columns(within.columns)
  end))
end

---@param values moonreel.Matrix
---@param names string[]
---@return table[]
local function fit_spaces(values, names)
  local count = values:rows()
  local sample = values:take(base.random(1):sample(count, math.min(count, ROWS_FOR_A_SPACE)))
  return tables.map(names, function(name)
    local how = subspace.NORMALISATIONS[name]
    return native.rsbag_space(sample, how.scaling, how.root)
  end)
end

---Trains a base model for each column of draws. The first call fixes the normalisations.
---@param within moonreel.Subspace
---@param examples moonreel.Examples
---@param draws moonreel.Matrix
---@param points integer[] The grid point of each, unless cross-validation finds a better one.
---@param folds? moonreel.Matrix
---@return moonreel.BaseModel[]
function subspace.train(within, examples, draws, points, folds)
  local rows = native.nonzero_rows(draws)
  local values = subspace.values(examples:subset(rows), within)
  within.grid.spaces = within.grid.spaces or fit_spaces(values, within.normalisations)
  local models =
    native.rsbag_train(values, draws:take(rows), within.grid, points, folds and folds:take(rows))
  for _, model in ipairs(models) do
    model.rows = rows:take(model.rows)
  end
  return models
end

---@param within moonreel.Subspace
---@param point integer
---@return integer space
---@return number gamma
local function kernel_at(within, point)
  local grid = within.grid
  local kernel = (point - 1) // (#grid.ratios * #grid.costs)
  return kernel // #grid.gammas + 1, grid.gammas[kernel % #grid.gammas + 1]
end

---Base models of one subspace, ready to score. Each support vector is stored once.
---@class moonreel.PackedModels
---@field feature string
---@field columns? moonreel.Matrix
---@field parts table[] As `native.rsbag_score` takes them.

---@param within moonreel.Subspace
---@param examples moonreel.Examples
---@param models moonreel.BaseModel[] With outputs and weights.
---@return moonreel.PackedModels
function subspace.pack(within, examples, models)
  local used = tables.keys(tables.invert(base.stack(tables.pluck(models, "rows")):values()))
  if #used == 0 then used = { 1 } end
  local support, place_of = subspace.values(examples:subset(used), within), tables.invert(used)
  -- Scoring expands a part's vectors to f32, so wide features are scored in several parts.
  local most_terms = #used * support:cols() > VALUES_AT_ONCE and VALUES_AT_ONCE // support:cols()
  local parts, open = {}, {}
  for _, model in ipairs(models) do
    local space, gamma = kernel_at(within, model.point)
    if not open[space] or most_terms and #open[space].rows > most_terms then
      open[space] = {
        space = within.grid.spaces[space],
        support = support,
        machines = {},
        rows = {},
        coefficients = {},
      }
      parts[#parts + 1] = open[space]
    end
    local part = open[space]
    table.insert(
      part.machines,
      { model.rows:rows(), gamma, model.bias, model.weight, model.output }
    )
    table.insert(part.coefficients, model.coefficients)
    for _, row in ipairs(model.rows:values()) do
      part.rows[#part.rows + 1] = place_of[row]
    end
  end
  for _, part in ipairs(parts) do
    part.machines, part.rows = base.matrix(part.machines, "f64"), base.matrix(part.rows, "i32")
    part.coefficients = base.stack(part.coefficients)
  end
  return { feature = within.feature, columns = within.columns, parts = parts }
end

---The weighted sums of the base models' decision values.
---@param packs moonreel.PackedModels[]
---@param queries moonreel.Examples
---@param outputs integer
---@return moonreel.Matrix
function subspace.score(packs, queries, outputs)
  local sum
  for _, pack in ipairs(packs) do
    local values = subspace.values(queries, pack)
    for _, part in ipairs(pack.parts) do
      local scores = native.rsbag_score(part, values, outputs)
      sum = sum and native.blend({ sum, scores }, { 1, 1 }) or scores
    end
  end
  return sum
end

return subspace
