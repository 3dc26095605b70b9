-- Fitting, calibrating and cross-validating any method.
local Model = require("moonreel.learn.model")
local base = require("moonreel.native.base")
local budget = require("moonreel.learn.budget")
local expansion = require("moonreel.learn.expansion")
local methods = require("moonreel.learn.methods")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.TrainingOptions
---@field method? string Default: "svm". The method's own options go in the same table.
---@field seed? integer Default 1.
---@field calibrate? boolean Whether to cross-validate for Platt's sigmoid (default true).
---@field memory? number Gigabytes for kernel matrices (default 4). Past it, models of parts are averaged.

local training = {}

local OPTIONS = {
  method = { "string", default = "svm" },
  seed = { "integer", default = 1 },
  calibrate = { "boolean", default = true },
  memory = { "number", default = 4, min = 1e-6, max = 1e6 },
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

---@param problem moonreel.Problem
---@param opts table
---@return any state
---@return moonreel.Matrix? held_out
local function fit_whole(problem, opts)
  return methods.get(opts.method).fit(problem, opts)
end

---Fits within the memory budget.
---@param problem moonreel.Problem
---@param opts table
---@return any state
---@return moonreel.Matrix? held_out
---@return moonreel.Examples? basis
local function fit_kernel_method(problem, opts)
  local capacity = budget.capacity(problem, methods.get(opts.method), opts.memory)
  local source = problem.examples.source
  local state, held_out
  if problem.count > capacity then
    state, held_out = budget.fit_parts(problem, capacity, opts, fit_whole)
  else
    -- Kernel matrices cover a whole source, which pays only if these examples are most of it.
    local minority = source.count > 2 * problem.count and not source.compared[source]
    if minority or source.count > capacity then problem = problem:detached() end
    state, held_out = fit_whole(problem, opts)
  end
  if not state.sparse then return state, held_out, problem.examples end
  local pruned, basis = expansion.pruned(state, problem.examples)
  return pruned, held_out, basis:as_basis()
end

---@param problem moonreel.Problem Every concept has both classes.
---@param opts table As `options` returns them.
---@return moonreel.Model
---@return moonreel.Matrix? held_out The decision values that calibrated it, of the labelled examples.
function training.fit(problem, opts)
  local method = methods.get(opts.method)
  problem = problem:labelled(opts.unlabelled)
  local state, held_out, basis = (method.score and fit_whole or fit_kernel_method)(problem, opts)
  local labels = problem.labels
  local a, b = native.platt(held_out or base.filled(labels:rows(), labels:cols(), 0 / 0), labels)
  local model = Model.new {
    method = opts.method,
    features = problem.examples.features,
    channels = problem.channels,
    basis = basis,
    state = state,
    sigmoid = { a = a, b = b },
  }
  return model, held_out and held_out:take(native.nonzero_rows(labels))
end

return training
