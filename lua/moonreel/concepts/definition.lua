-- Concepts defined by others: a name, or a list of definitions with a rule.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---Such as `{ "ambulance", "fire truck", rule = "or" }`.
---@alias moonreel.Definition string|{[integer]: moonreel.Definition, rule?: "max"|"and"|"or"|"avg"}

local definition = {}

definition.RULES = { "max", "or", "avg", "and" }

local MOST_DEPTH = 16

---@param given moonreel.Definition
---@param column_of table<string, integer>
---@param depth? integer
---@return integer|table checked With columns in place of names.
function definition.check(given, column_of, depth)
  options.value("define", "a definition", given, { "string|table", required = true })
  if type(given) == "string" then return errors.lookup("concept", given, column_of) end
  if #given == 0 or depth == MOST_DEPTH then
    errors.fail("define: a definition lists one or more concepts, at most %d deep", MOST_DEPTH)
  end
  for key in pairs(given) do
    if key ~= "rule" and not math.type(key) then
      errors.fail("define: %s", errors.describe_unknown("option", key, { "rule" }))
    end
  end
  local checked = tables.map(given, function(part)
    return definition.check(part, column_of, (depth or 0) + 1)
  end) --[[@as table]]
  checked.rule =
    options.value("define", "rule", given.rule, { "string", choices = definition.RULES })
  return checked
end

---@param values moonreel.Matrix
---@return moonreel.Matrix
local function complement(values)
  return native.affine(values, { -1 }, { 1 })
end

---@param checked integer|table
---@param values moonreel.Matrix From 0 to 1, a column for each concept that it may name.
---@param default string The rule of lists that give none.
---@return moonreel.Matrix
function definition.evaluate(checked, values, default)
  if type(checked) ~= "table" then return values:columns { checked } end
  local rule = checked.rule or default
  local parts = tables.map(checked, function(part)
    return definition.evaluate(part, values, default)
  end)
  if rule == "or" then return complement(native.merge(tables.map(parts, complement), "product")) end
  return native.merge(parts, ({ max = "max", avg = "mean", ["and"] = "product" })[rule])
end

---@param checked integer|table
---@param names string[]
---@param default string
---@return string
function definition.describe(checked, names, default)
  if type(checked) ~= "table" then return names[checked] end
  local parts = tables.map(checked, function(part)
    return definition.describe(part, names, default)
  end)
  return ("%s(%s)"):format(checked.rule or default, table.concat(parts, ", "))
end

return definition
