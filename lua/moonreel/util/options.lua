-- Checks option tables, so that a misspelt or mistyped option is an error and never ignored.
local errors = require("moonreel.util.errors")

---@class moonreel.OptionRule
---@field [1] string Lua types joined by `|`; also `integer` and `any`.
---@field default? any
---@field required? boolean
---@field min? number
---@field max? number
---@field choices? string[]

local options = {}

---@param value any
---@param types string
---@return boolean
local function has_type(value, types)
  for wanted in types:gmatch("[^|]+") do
    if wanted == "any" or wanted == type(value) then return value == value end
    if wanted == "integer" and math.type(value) and math.tointeger(value) then return true end
  end
  return false
end

---Checks one value, and returns it or its default.
---@param where string The function that the user called.
---@param name string
---@param value any
---@param rule moonreel.OptionRule
---@return any
function options.value(where, name, value, rule)
  if value == nil then
    if rule.required then errors.fail("%s: %s is required", where, name) end
    return rule.default
  end
  if not has_type(value, rule[1]) then
    local got = math.type(value) and tostring(value) or "a " .. type(value)
    errors.fail("%s: %s must be of type %s, got %s", where, name, rule[1]:gsub("|", " or "), got)
  end
  if type(value) == "number" then
    if value < (rule.min or value) then
      errors.fail("%s: %s must be at least %s, got %s", where, name, rule.min, value)
    elseif value > (rule.max or value) then
      errors.fail("%s: %s must be at most %s, got %s", where, name, rule.max, value)
    end
    return rule[1]:find("integer") and math.tointeger(value) or value
  end
  if type(value) ~= "string" or not rule.choices then return value end
  for _, choice in ipairs(rule.choices) do
    if value == choice then return value end
  end
  errors.fail("%s: %s", where, errors.describe_unknown(name, value, rule.choices))
end

---Returns a new table of the given options and the defaults of the others.
---@param where string The function that the user called.
---@param given table?
---@param rules table<string, moonreel.OptionRule>
---@return table
function options.check(where, given, rules)
  given = options.value(where, "the options", given, { "table", default = {} })
  for name in pairs(given) do
    if rules[name] == nil then
      errors.fail("%s: %s", where, errors.describe_unknown("option", name, rules))
    end
  end
  local checked = {}
  for name, rule in pairs(rules) do
    checked[name] = options.value(where, name, given[name], rule)
  end
  return checked
end

return options
