-- Values as the prompt prints them.
local format = require("moonreel.util.format")
local members = require("moonreel.repl.members")

local MOST_FIELDS, DEEPEST, LINE_WIDTH = 40, 3, 90

---@param text string
---@return string
local function quoted(text)
  if not utf8.len(text) then return ("<%s>"):format(format.bytes(#text)) end
  return format.printable((("%q"):format(text):gsub("\\\n", "\\n")))
end

---Lists first, in order, then the other keys, sorted.
---@param value table
---@return any[] keys
---@return integer count
local function ordered_keys(value)
  local keys, others = {}, {}
  for key in next, value do
    local listed = math.type(key) == "integer" and key >= 1 and key <= rawlen(value)
    if not listed then others[#others + 1] = key end
  end
  for index = 1, math.min(rawlen(value), MOST_FIELDS) do
    keys[index] = index
  end
  table.sort(others, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return table.move(others, 1, #others, #keys + 1, keys), rawlen(value) + #others
end

---@param value any
---@param depth integer
---@return string
local function nested(value, depth)
  if type(value) == "string" then return quoted(value) end
  if type(value) == "function" then return "function" end
  local metatable = debug.getmetatable(value)
  if type(value) ~= "table" or metatable and metatable.__tostring then
    local first, more = tostring(value):match("^([^\n]*)(\n?)")
    return more == "" and first or ("<%s>"):format(metatable.__name or first)
  end
  if members.sources(value) then return "{...}" end
  if depth > DEEPEST then return next(value) and "{...}" or "{}" end
  local fields, keys, count = {}, ordered_keys(value)
  for index = 1, math.min(#keys, MOST_FIELDS) do
    local key = keys[index]
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$")
    local label = key == index and ""
      or (name or ("[%s]"):format(nested(key, DEEPEST + 1))) .. " = "
    fields[index] = label .. nested(rawget(value, key), depth + 1)
  end
  if count > MOST_FIELDS then fields[#fields + 1] = ("... %d more"):format(count - MOST_FIELDS) end
  local line = table.concat(fields, ", ")
  if #line <= LINE_WIDTH then return #fields == 0 and "{}" or "{ " .. line .. " }" end
  return "{\n  " .. table.concat(fields, ",\n"):gsub("\n", "\n  ") .. "\n}"
end

---@param value any
---@return string
return function(value)
  local metatable = debug.getmetatable(value)
  if members.sources(value) then return "{ " .. table.concat(members.names(value), ", ") .. " }" end
  if type(value) == "string" and utf8.len(value) then
    return (value:gsub("[^\n\t]+", format.printable))
  end
  if type(value) == "function" or metatable and metatable.__tostring then return tostring(value) end
  return nested(value, 1)
end
