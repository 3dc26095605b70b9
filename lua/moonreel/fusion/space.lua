-- The parameter values that mr.tune tries.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local space = {}

local MOST_VALUES = 100000
local NUMBER = { "number", required = true }

---The numbers from `first` to `last`, both included, for mr.tune.
---@param first number
---@param last number
---@param step? number Default 1.
---@return number[]
function space.range(first, last, step)
  options.value("range", "first", first, NUMBER)
  options.value("range", "last", last, NUMBER)
  step = options.value("range", "step", step, { "number", default = 1 })
  local steps = (last - first) / step + 1e-9
  if not (steps >= 0 and steps < MOST_VALUES and math.abs(step) < math.huge) then
    errors.fail("range: %s to %s by %s must give 1 to %d values", first, last, step, MOST_VALUES)
  end
  local values = {}
  for index = 0, math.floor(steps) do
    local value = first + index * step
    -- Rounded to the decimal that was meant: 0.3, not 0.30000000000000004.
    if math.type(value) == "float" then
      value = math.abs(value) < 1e-9 * math.abs(step) and 0.0 or ("%.13g"):format(value) + 0.0
    end
    values[index + 1] = value
  end
  return values
end

---One parameter's values. A point is a short list of integers that stands for one of them.
---@class moonreel.Axis
---@field size number
---@field start integer[]
---@field all fun(): integer[][]
---@field near fun(point: integer[]): integer[][] Where coordinate ascent looks next.
---@field value fun(point: integer[]): any
local Axis = {}

---@param values any[]
---@return moonreel.Axis
local function list_axis(values)
  local function all()
    return tables.map(values, function(_, index)
      return { index }
    end)
  end
  local function value(point)
    return values[point[1]]
  end
  return { size = #values, start = { (#values + 1) // 2 }, all = all, near = all, value = value }
end

---Every way to deal `units` to `count` places.
---@param count integer
---@param units integer
---@return integer[][]
local function deals(count, units)
  if count == 1 then return { { units } } end
  local found = {}
  for first = 0, units do
    for _, rest in ipairs(deals(count - 1, units - first)) do
      found[#found + 1] = tables.extend({ first }, rest)
    end
  end
  return found
end

---Every way to move units from one place to another.
---@param point integer[]
---@return integer[][]
local function transfers(point)
  local found = {}
  for from, held in ipairs(point) do
    for to = 1, #point do
      for units = 1, to ~= from and held or 0 do
        local moved = tables.extend({}, point)
        moved[from], moved[to] = held - units, moved[to] + units
        found[#found + 1] = moved
      end
    end
  end
  return found
end

---All lists of `count` weights that are multiples of `step` and sum to 1, for mr.tune.
---@param count integer
---@param step? number Default 0.1.
---@return moonreel.Axis
function space.weights(count, step)
  count =
    options.value("weights", "count", count, { "integer", min = 1, max = 1000, required = true })
  step = options.value("weights", "step", step, { "number", min = 0.001, max = 1, default = 0.1 })
  local units = math.floor(1 / step + 0.5)
  if math.abs(units * step - 1) > 1e-9 then
    errors.fail("weights: step must divide 1, got %s", step)
  end
  local size, even = 1.0, {}
  for place = 1, count do
    size = place > 1 and size * (units + place - 1) / (place - 1) or size
    even[place] = (units + count - place) // count
  end
  return setmetatable({
    size = size,
    start = even,
    near = transfers,
    all = function()
      return deals(count, units)
    end,
    value = function(point)
      return tables.map(point, function(held)
        return held / units
      end)
    end,
  }, Axis)
end

---@param name any
---@param given any A list of values, or what `weights` returns.
---@return moonreel.Axis
function space.axis(name, given)
  if getmetatable(given) == Axis then return given end
  if type(name) ~= "string" or type(given) ~= "table" or #given == 0 then
    errors.fail("tune: '%s' needs a list of values, such as w = mr.range(0, 1, 0.1)", name)
  end
  return list_axis(given)
end

return space
