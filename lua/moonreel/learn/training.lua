-- Fitting, calibrating and cross-validating any method.
local Model = require("moonreel.learn.model")
local base = require("moonreel.native.base")
local folds = require("moonreel.learn.folds")
local methods = require("moonreel.learn.methods")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.TrainingOptions
---@field method? string Default: "svm". The method's own options go in the same table.
---@field seed? integer Default 1.
---@field calibrate? boolean Whether to cross-validate for Platt's sigmoid (default true).

local training = {}

local OPTIONS = {
  method = { "string", default = "svm" },
  seed = { "integer", default = 1 },
  calibrate = { "boolean", default = true },
}

---Checks the options that every method has, the chosen method's own, and the caller's.
---@param where string
---@param opts? table
---@param own? table<string, moonreel.OptionRule>
---@return table
function training.options(where, opts, own)
  opts = options.value(where, "the options", opts, { "table", default = {} })
  local method = methods.get(options.value(where, "method", opts.method, OPTIONS.method))
  return options.check(where, opts, tables.merge(OPTIONS, method.options, own))
end

---Scores each fold of examples by what `train` makes of the others.
---@param assigned moonreel.Matrix Folds, examples x concepts.
---@param score fun(fold: moonreel.Fold): moonreel.Matrix For its held examples and its concepts.
---@return moonreel.Matrix scores NaN where nothing was held out.
function training.out_of_fold(assigned, score)
  local pieces = tables.map(folds.list(assigned), function(fold)
    return { values = score(fold), rows = fold.held, cols = fold.concepts }
  end)
  return native.assemble(assigned:rows(), assigned:cols(), pieces)
end

---@param problem moonreel.Problem Every concept has both classes.
---@param opts table As `options` returns them.
---@return moonreel.Model
---@return moonreel.Matrix? held_out The decision values that calibrated it, of the examples used.
function training.fit(problem, opts)
  local method = methods.get(opts.method)
  if not method.unlabelled then problem = problem:labelled() end
  local state, held_out = method.fit(problem, opts)
  if not held_out and opts.calibrate then
    held_out = training.out_of_fold(problem:folds(), function(fold)
      local uncalibrated = tables.merge(opts, { calibrate = false })
      local model = training.fit(problem:subset(fold.kept, fold.concepts), uncalibrated)
      return model:decide(problem.examples:subset(fold.held))
    end)
  end
  local labels = problem.labels
  local a, b = native.platt(held_out or base.filled(labels:rows(), labels:cols(), 0 / 0), labels)
  return Model.new {
    method = opts.method,
    features = problem.examples.features,
    channels = problem.channels,
    basis = not method.score and problem.examples or nil,
    state = state,
    sigmoid = { a = a, b = b },
  },
    held_out
end

return training
