-- The rows of a set of labels, from a CSV file or a list, and what their cells mean.
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")

---@class moonreel.LabelRow
---@field file? string The last components of an indexed path.
---@field label? string
---@field start? number|string
---@field end? number|string
---@field shot? string|integer
---@field concept? string
---@field judgement? number|boolean|string
---@field group? string|number
---@field split? string|number "train", "test", or the number of a fold.

local label_rows = {}

local LAYOUTS = { { "shot", "concept", "judgement" }, { "file", "label" } }
local ALIASES = { judgment = "judgement" }

local SPLITS = { test = "test", testing = "test" }
for word in ("train training val valid validation dev"):gmatch("%S+") do
  SPLITS[word] = "train"
end

local ROW = {
  file = { "string" },
  label = { "string" },
  start = { "number|string" },
  ["end"] = { "number|string" },
  shot = { "string|integer" },
  concept = { "string" },
  judgement = { "number|boolean|string" },
  group = { "string|number" },
  split = { "string|number" },
}

---@param value any
---@return integer?
function label_rows.whole_number(value)
  return math.tointeger(tonumber((tostring(value):gsub(",0$", ""))))
end

---@param cell? string
---@param where string
---@return string?
function label_rows.name(cell, where)
  local name = cell and cell:gsub("%s+", " "):match("^ ?(.-) ?$")
  if name and name:find("%c") then
    errors.fail("%s: the label '%s' holds a control character; remove it", where, name)
  end
  return name ~= "" and name or nil
end

---@param value any
---@param where string
---@return string|integer|nil
function label_rows.split(value, where)
  if value == nil then return nil end
  return label_rows.whole_number(value)
    or SPLITS[tostring(value):lower()]
    or error(("%s: '%s' is not a split; write train, test or a number"):format(where, value), 0)
end

---@param value string|number|nil Seconds, or [hours:]minutes:seconds.
---@param where string
---@return number?
local function seconds(value, where)
  if value == nil then return nil end
  local total, text = 0, tostring(value):gsub(",", ".")
  for part in (text .. ":"):gmatch("(.-):") do
    local number = tonumber(part)
    if not number or number < 0 or number == math.huge then
      errors.fail("%s: '%s' is not a time; write seconds, or h:mm:ss", where, value)
    end
    total = total * 60 + number
  end
  return total
end

---@param row moonreel.LabelRow
---@param where string
---@return number start
---@return number stop Infinite if the row gives none.
function label_rows.span(row, where)
  local start, stop = seconds(row.start, where) or 0, seconds(row["end"], where) or math.huge
  if stop < start then errors.fail("%s: the end comes before the start", where) end
  return start, stop
end

---@param source string|moonreel.LabelRow[]
---@return fun(): string?, moonreel.LabelRow Where each row stands, and the row.
function label_rows.each(source)
  if type(source) == "table" then
    local index = 0
    return function()
      index = index + 1
      local where = "row " .. index .. " of the labels"
      return source[index] and where, options.check(where, source[index], ROW)
    end
  end
  local opened = csv.open(source, LAYOUTS, { aliases = ALIASES })
  local key, ignored = "shot", "file"
  if opened.layout == 2 then
    key, ignored = "file", "shot"
  end
  return function()
    local line, row = opened.rows()
    if not line then return nil, row end
    if not row[key] then errors.fail("%s:%d: the %s is missing", source, line, key) end
    row[ignored] = nil
    return source .. ":" .. line, row
  end
end

return label_rows
