-- The principal component semi-supervised SVM, which also learns from unlabelled examples.
-- csrc/learn/pcs3vm.h has the cost that it minimises, which is our reconstruction.
local base = require("moonreel.native.base")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

---@class moonreel.Pcs3vmOptions
---@field dims? integer|integer[] The size of the learnt subspace, or the values to choose from.
---@field rho? number|number[] How much lost variance counts against the margin (default 1).
---@field landmarks? integer Past twice as many examples, Nystrom's approximation is used (default 2000).
---@field unlabelled? integer The most unlabelled examples used, drawn at random (default 4000).

---Principal coordinates z = axes (x - mean), where x is an example's row of `inputs`.
---`expand` turns a function's weights on x, or its directions in z, into kernel coefficients.
---@class moonreel.PrincipalSpace
---@field inputs moonreel.Matrix
---@field mean moonreel.Matrix
---@field axes moonreel.Matrix
---@field variances number[]
---@field expand fun(weights: moonreel.Matrix, directions: moonreel.Matrix): moonreel.Matrix

local pcs3vm = {}

pcs3vm.options = {
  dims = { "integer|table", default = { 20, 10, 50 } },
  rho = { "number|table", default = 1 },
  cost = { "number|table", default = 1 },
  gamma = { "number", default = 1, min = 1e-9, max = 1e9 },
  landmarks = { "integer", default = 2000, min = 2, max = 20000 },
  unlabelled = { "integer", default = 4000, min = 0 },
}

---@return integer
function pcs3vm.bytes_a_pair()
  return 40
end

---@param problem moonreel.Problem
---@param spec moonreel.KernelSpec
---@return moonreel.PrincipalSpace
local function exact_space(problem, spec)
  local space = { inputs = problem:kernel(spec) }
  space.mean, space.axes, space.variances = native.kernel_basis(space.inputs)
  function space.expand(weights)
    return weights
  end
  return space
end

---@param problem moonreel.Problem
---@param spec moonreel.KernelSpec
---@param count integer
---@return moonreel.PrincipalSpace
local function nystrom_space(problem, spec, count)
  local rows = base.random(problem.seed, 1):sample(problem.count, count)
  local space =
    { inputs = problem.examples:kernel(problem.examples:as_basis(rows), problem.channels, spec) }
  space.mean, space.axes, space.variances =
    native.linear_basis(space.inputs, space.inputs:take(rows))
  function space.expand(weights)
    return native.assemble(problem.count, weights:cols(), { { values = weights, rows = rows } }, 0)
  end
  return space
end

---Decomposes the covariance, which is smaller than the kernel. Since Z'Z = n diag(s), a direction
---u is the sum of the examples' z with the coefficients Z u / (n s).
---@param problem moonreel.Problem
---@return moonreel.PrincipalSpace
local function linear_space(problem)
  local feature = problem.examples.features[1]
  local space = { inputs = problem.examples:values(feature.name) }
  space.mean, space.axes, space.variances = native.linear_basis(space.inputs)
  local axis = space.axes:slice(1, 1)
  local stretch = native.product(axis, axis, { transpose_b = true }):get(1, 1)
  local scale = stretch / problem.examples:scale(feature) / problem.count
  function space.expand(_, directions)
    local factors = tables.map(space.variances, function(variance)
      return scale / variance
    end)
    local shares = native.affine(directions, factors, base.filled(1, #factors, 0))
    local coordinates = native.project(space.inputs, space.mean, space.axes)
    return native.product(coordinates, shares, { transpose_b = true })
  end
  return space
end

---@param problem moonreel.Problem
---@param spec moonreel.KernelSpec
---@param landmarks integer
---@return moonreel.PrincipalSpace
---@return boolean? sparse
local function choose_space(problem, spec, landmarks)
  local features = problem.examples.features
  local narrow = features[1].dims < math.min(problem.count, 2 * landmarks)
  if #features == 1 and features[1].kernel == "linear" and narrow then
    return linear_space(problem)
  end
  if problem.count <= 2 * landmarks then return exact_space(problem, spec) end
  log.note(
    "pcs3vm: approximating the kernel of %d examples by %d landmarks",
    problem.count,
    landmarks
  )
  return nystrom_space(problem, spec, landmarks), true
end

---@param opts table
---@return table[]
local function settings_of(opts)
  local settings = {}
  for _, dims in ipairs(tuning.candidates(opts, "dims", { "integer", min = 1, max = 10000 })) do
    for _, rho in ipairs(tuning.candidates(opts, "rho")) do
      for _, cost in ipairs(tuning.candidates(opts, "cost")) do
        settings[#settings + 1] = { dims = dims, rho = rho, cost = cost }
      end
    end
  end
  return settings
end

---@param problem moonreel.Problem
---@param opts table
---@return moonreel.Expansion
---@return moonreel.Matrix?
function pcs3vm.fit(problem, opts)
  local spec, settings = { gamma = opts.gamma }, settings_of(opts)
  local space, sparse = choose_space(problem, spec, opts.landmarks)
  local rows, labelled = native.nonzero_rows(problem.labels), problem:labelled()
  local labels, coordinates =
    labelled.labels, native.project(space.inputs:take(rows), space.mean, space.axes)
  local products = native.dot_products(coordinates)
  local function solve(some_labels, setting)
    return native.pcs3vm(coordinates, products, space.variances, some_labels, setting)
  end
  local choices, held_out = tuning.choose(labels, settings, opts.calibrate, function(setting)
    return tuning.out_of_fold(labelled:folds(), function(fold)
      local directions, reports = solve(tuning.without(labels, fold), setting)
      local scores = native.product(coordinates:take(fold.held), directions, { transpose_b = true })
      return native.affine(scores, base.filled(1, #reports, 1), tables.pluck(reports, "bias"))
    end)
  end)

  local state, pieces = { bias = {}, settings = {}, sparse = sparse }, {}
  for _, share in ipairs(tuning.sharing(choices)) do
    local directions, reports = solve(labels:columns(share.concepts), share.setting)
    local weights = native.product(directions, space.axes):transpose()
    local offsets = native.product(space.mean, weights)
    table.insert(pieces, { values = space.expand(weights, directions), cols = share.concepts })
    for index, c in ipairs(share.concepts) do
      local report = reports[index]
      local gap = report.objective > 0 and 1 - report.bound / report.objective or 0
      state.bias[c] = report.bias - offsets:get(1, index)
      state.settings[c] = tables.merge(share.setting, { gap = math.max(gap, 0) })
      state.settings[c].dims = math.min(share.setting.dims, #space.variances)
    end
  end
  state.terms =
    { { kernel = spec, coefficients = native.assemble(problem.count, labels:cols(), pieces) } }
  return state,
    held_out and native.assemble(
      problem.count,
      labels:cols(),
      { { values = held_out, rows = rows } }
    )
end

---@param state table
---@param concept integer
---@return string
function pcs3vm.describe(state, concept)
  local setting = state.settings[concept]
  return ("%d dims, rho %g, C %g, gap %.2f%%"):format(
    setting.dims,
    setting.rho,
    setting.cost,
    100 * setting.gap
  )
end

return pcs3vm
