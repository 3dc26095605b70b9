local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")

---Pools each column of a matrix over the values that it has.
---@param values moonreel.Matrix
---@param rule "max"|"mean"
---@return moonreel.Matrix pooled One row, NaN for a column with no values.
return function(values, rule)
  if values:rows() == 0 then return base.filled(1, values:cols(), 0 / 0) end
  local rows = {}
  for row = 1, values:rows() do
    rows[row] = values:slice(row, row)
  end
  return native.merge(rows, rule)
end
