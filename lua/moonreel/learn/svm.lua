-- The support vector machine, with its cost and kernel width chosen by cross-validated AP.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

---@class moonreel.SvmOptions: moonreel.TrainingOptions
---@field cost? number|number[] C, or the values to choose from.
---@field gamma? number|number[] The kernel's width, in units of 1 / mean distance, or the values to choose from.
---@field balanced? boolean Whether both classes weigh the same (default true).
---@field spare? string[] Channels that are left out unless they clearly raise the mean AP of the concepts.
---@field tolerance? number LIBSVM's eps (default 0.001).

---@class moonreel.SvmSetting
---@field kernel moonreel.KernelSpec
---@field cost number
---@field ap? number
---@field held_out? moonreel.Matrix One concept's cross-validated decision values.

local svm = {}

-- The first of each list is the default. It loses only by over HEAD_START / sqrt(groups) in AP,
-- since a few groups cannot tell settings apart.
local HEAD_START = 0.25
svm.options = {
  cost = { "number|table", default = { 10, 1 } },
  gamma = { "number|table", default = { 1, 0.5, 2 } },
  balanced = { "boolean", default = true },
  spare = { "table" },
  tolerance = { "number", default = 1e-3, min = 1e-9, max = 1 },
}

-- The kernel, and its copy in LIBSVM's layout.
---@return integer
function svm.bytes_a_pair()
  return 20
end

---Cross-validates one kernel at each cost.
---@param problem moonreel.Problem
---@param spec moonreel.KernelSpec
---@param costs number[]
---@param opts table
---@param concepts? integer[] Default: all.
---@return moonreel.SvmSetting[][] settings For each cost, one for each of the concepts.
function svm.validate(problem, spec, costs, opts, concepts)
  concepts = concepts or base.sequence(1, problem.labels:cols()):values()
  local labels, folds = problem.labels:columns(concepts), problem:folds():columns(concepts)
  local ascending, count = tables.keys(tables.invert(costs)), problem.count
  local stacked = native.svm_validate(problem:kernel(spec), labels, folds, ascending, opts)
  return tables.map(costs, function(cost)
    local step = tables.invert(ascending)[cost]
    local scores = stacked:slice((step - 1) * count + 1, step * count)
    return tables.map(native.ap(scores, labels), function(ap, c)
      return {
        kernel = spec,
        cost = cost,
        ap = ap == ap and ap or 0,
        held_out = scores:columns { c },
      }
    end)
  end)
end

---Trains each concept at its own setting. Concepts with the same kernel share its matrix.
---@param problem moonreel.Problem
---@param settings moonreel.SvmSetting[]
---@param opts table
---@return moonreel.Expansion state
---@return moonreel.Matrix? held_out
function svm.train(problem, settings, opts)
  local state, sharing = { terms = {}, bias = {}, settings = {} }, {}
  for c, setting in ipairs(settings) do
    local key = bundle.fingerprint(setting.kernel)
    if not sharing[key] then
      sharing[key] = {}
      table.insert(state.terms, { kernel = setting.kernel })
    end
    table.insert(sharing[key], c)
    state.settings[c] = { cost = setting.cost, gamma = setting.kernel.gamma }
  end
  for _, term in ipairs(state.terms) do
    local concepts = sharing[bundle.fingerprint(term.kernel)]
    local costs = tables.map(concepts, function(c)
      return settings[c].cost
    end)
    local kernel, labels = problem:kernel(term.kernel), problem.labels:columns(concepts)
    local coefficients, biases = native.svm_train(kernel, labels, costs, opts)
    local piece = { values = coefficients, cols = concepts }
    term.coefficients = native.assemble(problem.count, #settings, { piece }, 0)
    for index, c in ipairs(concepts) do
      state.bias[c] = biases[index]
    end
  end
  return state, settings[1].held_out and base.beside(tables.pluck(settings, "held_out"))
end

---Spare channels stay if their mean gain over the concepts exceeds twice its standard error.
---@param problem moonreel.Problem
---@param gamma? number
---@param cost number
---@param opts table
---@return integer[]? channels Nil for all.
local function channels_worth_keeping(problem, gamma, cost, opts)
  local spare = tables.invert(opts.spare or {})
  local kept = tables.filter(tables.keys(problem.channels), function(channel)
    return not spare[problem.channels[channel].name]
  end)
  if #kept == 0 or #kept == #problem.channels then return nil end
  local with = svm.validate(problem, { gamma = gamma }, { cost }, opts)[1]
  local without = svm.validate(problem, { gamma = gamma, channels = kept }, { cost }, opts)[1]
  local sum, squares = 0, 0
  for c, setting in ipairs(with) do
    local gain = setting.ap - without[c].ap
    sum, squares = sum + gain, squares + gain ^ 2
  end
  local mean = sum / #with
  local standard_error = math.sqrt(math.max(squares / #with - mean ^ 2, 0) / math.max(#with - 1, 1))
  return mean <= 2 * standard_error and kept or nil
end

---@param problem moonreel.Problem
---@param opts table
---@return moonreel.Expansion
---@return moonreel.Matrix?
function svm.fit(problem, opts)
  local costs, gammas = tuning.candidates(opts, "cost"), tuning.candidates(opts, "gamma")
  local has_width = #tables.filter(problem.channels, function(channel)
    return channel.distance
  end) > 0
  if not has_width then gammas = { false } end
  local best, channels = {}, channels_worth_keeping(problem, gammas[1] or nil, costs[1], opts)
  for c = 1, problem.labels:cols() do
    best[c] =
      { kernel = { gamma = gammas[1] or nil, channels = channels }, cost = costs[1], ap = -1 }
  end
  if #costs * #gammas == 1 and not opts.calibrate then return svm.train(problem, best, opts) end
  local head_start = HEAD_START / math.sqrt(#tables.keys(tables.invert(problem.groups:values())))
  for _, gamma in ipairs(gammas) do
    for _, settings in
      ipairs(svm.validate(problem, { gamma = gamma or nil, channels = channels }, costs, opts))
    do
      for c, setting in ipairs(settings) do
        local is_default = best[c].ap < 0
        setting.ap = setting.ap + (is_default and head_start or 0)
        if setting.ap > best[c].ap then best[c] = setting end
      end
    end
  end
  return svm.train(problem, best, opts)
end

---@param state table
---@param concept integer
---@return string
function svm.describe(state, concept)
  local setting = state.settings[concept]
  return ("C %g"):format(setting.cost)
    .. (setting.gamma and (", gamma %g"):format(setting.gamma) or "")
end

return svm
