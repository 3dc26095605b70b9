-- Spectral regression kernel discriminant analysis: one model for each kernel of the library,
-- fused by validation AP. The details of the fusion are our reconstruction.
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

---@class moonreel.SrkdaOptions
---@field delta? number|number[] The ridge, or the values to choose from.
---@field validation? "folds"|"groups" Three folds (default), or every group left out in turn.

local srkda = {}

srkda.options = {
  delta = { "number|table", default = { 0.1, 0.001, 1 } },
  gamma = { "number", default = 1, min = 1e-9, max = 1e9 },
  validation = { "string", default = "folds", choices = { "folds", "groups" } },
}

---@return integer
function srkda.bytes_a_pair()
  return 16
end

---@param kernel moonreel.Matrix
---@param labels moonreel.Matrix
---@param delta number
---@param groups? moonreel.Matrix
---@return moonreel.Matrix
---@return number delta
local function solve(kernel, labels, delta, groups)
  return tuning.regularised(delta, function(ridge)
    return native.srkda(kernel, labels, ridge, groups)
  end)
end

---@param problem moonreel.Problem
---@param spec moonreel.KernelSpec
---@param opts table
---@return {coefficients: moonreel.Matrix, choices: moonreel.Choice[], held_out: moonreel.Matrix?}
local function fit_kernel(problem, spec, opts)
  local kernel, labels, pieces = problem:kernel(spec), problem.labels, {}
  local deltas, wanted = tuning.candidates(opts, "delta"), opts.calibrate or #problem.channels > 1
  local choices, held_out = tuning.choose(labels, deltas, wanted, function(delta)
    if opts.validation == "groups" then
      return solve(kernel, labels, delta, problem.groups):astype("f32")
    end
    return tuning.out_of_fold(problem:folds(), function(fold)
      local coefficients = solve(kernel, tuning.without(labels, fold), delta)
      return native.product(kernel:take(fold.held), coefficients)
    end)
  end)
  for index, share in ipairs(tuning.sharing(choices)) do
    local values, delta = solve(kernel, labels:columns(share.concepts), share.setting)
    pieces[index] = { values = values, cols = share.concepts }
    for _, c in ipairs(share.concepts) do
      choices[c].setting = delta
    end
  end
  local coefficients = native.assemble(problem.count, labels:cols(), pieces)
  return { coefficients = coefficients, choices = choices, held_out = held_out }
end

---Each kernel's scores are standardised on validation data, and weighted by AP / sum of AP.
---@param state table Its terms are rescaled and its bias is set.
---@param fits table[] From `fit_kernel`.
---@return moonreel.Matrix held_out
local function fuse(state, fits)
  local totals, parts, ones = {}, {}, {}
  for _, fit in ipairs(fits) do
    for c, choice in ipairs(fit.choices) do
      totals[c] = (totals[c] or 0) + choice.ap
    end
  end
  for j, fit in ipairs(fits) do
    local summary, scales, offsets, zeros = native.summarise(fit.held_out), {}, {}, {}
    for c, choice in ipairs(fit.choices) do
      local weight, deviation =
        totals[c] > 0 and choice.ap / totals[c] or 1 / #fits, summary.deviation[c]
      scales[c], zeros[c] = weight / (deviation > 1e-9 and deviation or 1), 0
      offsets[c] = -summary.mean[c] * scales[c]
      state.bias[c], state.settings[c][j].weight = state.bias[c] + offsets[c], weight
    end
    state.terms[j].coefficients = native.affine(fit.coefficients, scales, zeros)
    parts[j], ones[j] = native.affine(fit.held_out, scales, offsets), 1
  end
  return native.blend(parts, ones)
end

---@param problem moonreel.Problem
---@param opts table
---@return moonreel.Expansion
---@return moonreel.Matrix?
function srkda.fit(problem, opts)
  local state, fits = { terms = {}, bias = {}, settings = {} }, {}
  for j, channel in ipairs(problem.channels) do
    local spec = { channel = j, gamma = opts.gamma }
    fits[j] = fit_kernel(problem, spec, opts)
    state.terms[j] = { kernel = spec, coefficients = fits[j].coefficients }
    for c, choice in ipairs(fits[j].choices) do
      state.bias[c], state.settings[c] = 0, state.settings[c] or {}
      state.settings[c][j] = { name = channel.name, delta = choice.setting, weight = 1 }
    end
  end
  return state, #fits > 1 and fuse(state, fits) or fits[1].held_out
end

---@param state table
---@param concept integer
---@return string
function srkda.describe(state, concept)
  local settings = state.settings[concept]
  if #settings == 1 then return ("delta %g"):format(settings[1].delta) end
  return kernels.describe_weights(tables.pluck(settings, "name"), tables.pluck(settings, "weight"))
end

return srkda
