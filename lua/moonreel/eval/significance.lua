-- Whether two systems differ by more than chance, from their figures on the same topics.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local significance = {}

---@param where string
---@param a number[]
---@param b number[]
---@return number[]
local function differences(where, a, b)
  options.expect(where, "the first list", a, "number[]")
  options.expect(where, "the second list", b, "number[]")
  if #a ~= #b then errors.fail("%s: the lists hold %d and %d values, not pairs", where, #a, #b) end
  return tables.map(a, function(value, index)
    return value - b[index]
  end)
end

---The two-sided p-value of a paired t test.
---@param a number[]
---@param b number[]
---@return number p
function significance.t_test(a, b)
  return native.t_test(differences("t_test", a, b))
end

significance.RULES = {
  trials = { "integer", min = 1, max = 1e10, default = 100000 },
  seed = { "integer", min = 0, default = 1 },
}

---The two-sided p-value of a paired randomisation test on the mean. It is exact where `trials`
---covers every way to swap the pairs that differ.
---@param a number[]
---@param b number[]
---@param opts? {trials?: integer, seed?: integer} 100,000 trials and seed 1 by default.
---@return number p
function significance.randomisation_test(a, b, opts)
  local checked = options.check("randomisation_test", opts, significance.RULES)
  return native.randomisation_test(
    differences("randomisation_test", a, b),
    checked.trials,
    checked.seed
  )
end

---Holm's correction of the p-values of several comparisons, in the same order.
---@param p_values number[]
---@return number[]
function significance.holm(p_values)
  local order = tables.keys(options.expect("holm", "the list", p_values, "number[]"))
  table.sort(order, function(a, b)
    return p_values[a] < p_values[b]
  end)
  local corrected, highest = {}, 0
  for rank, index in ipairs(order) do
    highest = math.max(highest, math.min(1, (#order - rank + 1) * p_values[index]))
    corrected[index] = highest
  end
  return corrected
end

return significance
