-- The form that kernel methods share:
-- score_c(x) = bias[c] + sum over terms and basis examples i of coefficients[i, c] K(x, x_i).
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.Expansion
---@field terms {kernel: moonreel.KernelSpec, coefficients: moonreel.Matrix}[]
---@field bias number[]
---@field sparse? boolean The model keeps only the basis examples that count.
---@field parts? integer The number of models that it is the mean of.
---@field [string] any What the method keeps for `describe`.

local expansion = {}

local KERNEL_ENTRIES_AT_ONCE = 1 << 22

---@param state moonreel.Expansion
---@param basis moonreel.Examples
---@param channels moonreel.Channel[]
---@param queries moonreel.Examples
---@return moonreel.Matrix
function expansion.score(state, basis, channels, queries)
  local size = KERNEL_ENTRIES_AT_ONCE // math.max(basis.count, 1) + 1
  return base.stack(tables.map(Examples.runs(queries.count, size), function(rows)
    local block = queries:subset(rows)
    local sum = native.product(base.filled(block.count, 1, 1), { state.bias })
    for _, term in ipairs(state.terms) do
      local kernel = block:kernel(basis, channels, term.kernel)
      sum = native.blend({ sum, native.product(kernel, term.coefficients) }, { 1, 1 })
    end
    return sum
  end))
end

---The features that its kernels compare.
---@param state moonreel.Expansion
---@param channels moonreel.Channel[]
---@param features moonreel.LearningFeature[]
---@return moonreel.LearningFeature[]
function expansion.features(state, channels, features)
  local used = {}
  for _, term in ipairs(state.terms) do
    for _, index in ipairs(kernels.used(term.kernel, channels)) do
      used = tables.merge(used, tables.invert(tables.pluck(channels[index].members, "name")))
    end
  end
  return tables.filter(features, function(feature)
    return used[feature.name]
  end)
end

---The same function over only the basis examples that count.
---@param state moonreel.Expansion
---@param basis moonreel.Examples
---@return moonreel.Expansion
---@return moonreel.Examples
function expansion.pruned(state, basis)
  local coefficients = tables.map(state.terms, function(term)
    return term.coefficients:astype("f32")
  end)
  local rows = native.nonzero_rows(base.beside(coefficients))
  if rows:rows() == 0 then rows = base.sequence(1, 1) end
  local terms = tables.map(state.terms, function(term, index)
    return { kernel = term.kernel, coefficients = coefficients[index]:take(rows) }
  end)
  return tables.merge(state, { terms = terms }), basis:subset(rows)
end

return expansion
