-- Checks option tables, so that a misspelt or mistyped option is an error and never ignored.
local errors = require("moonreel.util.errors")

---@class moonreel.OptionRule
---@field [1] string Types joined by `|`: Lua's, `integer`, `path`, `any`, a class, or a list as `Scores[]`.
---@field default? any
---@field required? boolean
---@field min? number
---@field max? number
---@field choices? string[]

local options = {}

---Such as "Matrix", for one of our objects.
---@param value any
---@return string?
local function class_of(value)
  local metatable = debug.getmetatable(value)
  return metatable and tostring(rawget(metatable, "__name")):match("^moonreel%.(.*)")
end

---@param value any
---@param wanted string
---@return boolean
local function is(value, wanted)
  if wanted == "any" or wanted == type(value) then return value == value end
  if wanted == "integer" then return math.type(value) ~= nil and math.tointeger(value) ~= nil end
  if wanted == "path" then return type(value) == "string" and value:find("^[^\0]+$") ~= nil end
  local element = type(value) == "table" and wanted:match("^(.*)%[%]$")
  if not element then return wanted == class_of(value) end
  local count = 0
  for _, item in next, value do
    if not is(item, element) then return false end
    count = count + 1
  end
  return count == rawlen(value)
end

---@param value any
---@param types string
---@return boolean
local function has_type(value, types)
  for wanted in types:gmatch("[^|]+") do
    if is(value, wanted) then return true end
  end
  return false
end

---What a value of the wrong type is.
---@param value any
---@param types string
---@return string
local function described(value, types)
  local element = types:match("(%w+)%[%]")
  if element and type(value) == "table" and not class_of(value) then
    for index = 1, rawlen(value) do
      local item = rawget(value, index)
      if not is(item, element) then
        return ("%s as item %d"):format(described(item, element), index)
      end
    end
    return "a table that is not a list"
  elseif type(value) == "string" and types:find("path") then
    return value == "" and "an empty string" or "a string with a NUL byte"
  end
  if value == nil or math.type(value) then return tostring(value) end
  return class_of(value) or ("a %s"):format(type(value))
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
    local got = described(value, rule[1])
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

---Checks the type of an argument, and returns it. The type `nil` makes it optional.
---@generic T
---@param where string The function that the user called.
---@param name string
---@param value T
---@param types string As in a rule.
---@return T
function options.expect(where, name, value, types)
  return options.value(where, name, value, { types, required = not types:find("nil$") })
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
