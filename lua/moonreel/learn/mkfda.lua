-- Multiple kernel Fisher discriminant analysis: learns each concept's weights over the kernels of
-- the library, under an lp norm.
local base = require("moonreel.native.base")
local describe_weights = require("moonreel.learn.kernels").describe_weights
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

---@class moonreel.MkfdaOptions
---@field p? number The norm of the kernel weights: 1 picks few kernels, higher evens them out (default 2).
---@field lambda? number|number[] The ridge, or the values to choose from.

local mkfda = {}

mkfda.options = {
  p = { "number", default = 2, min = 1, max = 1000 },
  lambda = { "number|table", default = { 0.1, 0.01, 1 } },
  gamma = { "number", default = 1, min = 1e-9, max = 1e9 },
  tolerance = { "number", default = 1e-4, min = 1e-10, max = 1 },
}

---@param channels integer
---@return integer
function mkfda.bytes_a_pair(channels)
  return 16 + 4 * channels
end

---@param kernels moonreel.Matrix[]
---@param labels moonreel.Matrix
---@param lambda number
---@param opts table
---@return moonreel.MkfdaSolution
---@return number lambda
local function solve(kernels, labels, lambda, opts)
  return tuning.regularised(lambda, function(ridge)
    return native.mkfda(kernels, labels, tables.merge(opts, { lambda = ridge }))
  end)
end

---@param solution moonreel.MkfdaSolution
---@param kernel integer
---@return moonreel.Matrix
local function coefficients_of(solution, kernel)
  local zeros = base.filled(1, solution.bias:cols(), 0)
  return native.affine(solution.coefficients, solution.multipliers:row(kernel), zeros)
end

---@param solution moonreel.MkfdaSolution
---@param kernels moonreel.Matrix[]
---@param rows integer[]
---@return moonreel.Matrix
local function decide(solution, kernels, rows)
  local sum = native.product(base.filled(#rows, 1, 1), solution.bias)
  for j, kernel in ipairs(kernels) do
    local part = native.product(kernel:take(rows), coefficients_of(solution, j))
    sum = native.blend({ sum, part }, { 1, 1 })
  end
  return sum
end

---@param problem moonreel.Problem
---@param opts table
---@return moonreel.Expansion
---@return moonreel.Matrix?
function mkfda.fit(problem, opts)
  local labels, kernels, pieces = problem.labels, {}, {}
  local state = { terms = {}, bias = {}, weights = {}, settings = {} }
  state.names = tables.pluck(problem.channels, "name")
  for j in ipairs(problem.channels) do
    state.terms[j] = { kernel = { channel = j, gamma = opts.gamma } }
    kernels[j], pieces[j] = problem:kernel(state.terms[j].kernel), {}
  end
  local lambdas = tuning.candidates(opts, "lambda")
  local choices, held_out = tuning.choose(labels, lambdas, opts.calibrate, function(lambda)
    return tuning.out_of_fold(problem:folds(), function(fold)
      return decide(solve(kernels, tuning.without(labels, fold), lambda, opts), kernels, fold.held)
    end)
  end)
  for _, share in ipairs(tuning.sharing(choices)) do
    local solution, lambda = solve(kernels, labels:columns(share.concepts), share.setting, opts)
    for j in ipairs(kernels) do
      table.insert(pieces[j], { values = coefficients_of(solution, j), cols = share.concepts })
    end
    for index, c in ipairs(share.concepts) do
      state.bias[c] = solution.bias:get(1, index)
      state.weights[c] = solution.weights:columns({ index }):values()
      state.settings[c] = { lambda = lambda, gap = solution.gaps:get(1, index) }
    end
  end
  for j, term in ipairs(state.terms) do
    term.coefficients = native.assemble(problem.count, labels:cols(), pieces[j])
  end
  return state, held_out
end

---@param state table
---@param concept integer
---@return string
function mkfda.describe(state, concept)
  local weights = describe_weights(state.names, state.weights[concept])
  return ("lambda %g; %s"):format(state.settings[concept].lambda, weights)
end

return mkfda
