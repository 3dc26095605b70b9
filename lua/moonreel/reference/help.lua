-- mr.help: an entry of the API as text for a terminal.
local annotations = require("moonreel.reference.annotations")
local api = require("moonreel.reference.api")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local sources = require("moonreel.reference.sources")
local tables = require("moonreel.util.tables")

local WIDTH, WIDEST_LABEL = 80, 32

local OVERVIEW = [[
Type Lua. `mr` is moonreel, `c` the open collection and `_` the last result.

  help(mr)            Lists what moonreel has
  help(mr.fuse)       Explains a function, an object such as c, or a name such as "top"
  show(scores)        Draws the best shots
  reload "mine.lua"   Loads a file; after an edit, reload alone picks it up
  Tab                 Completes names, concepts, features and paths
  Ctrl-C, Ctrl-D      Stop the work; leave]]

---Text that follows a label and wraps at the margin.
---@param label string
---@param margin integer
---@param text string
---@return string
local function wrapped(label, margin, text)
  local lines, line, is_empty = {}, label, true
  for word in text:gmatch("%S+") do
    if is_empty and #line > math.max(margin - 2, 0) or not is_empty and #line + #word >= WIDTH then
      lines[#lines + 1], line, is_empty = line, "", true
    end
    line, is_empty = line .. (" "):rep(is_empty and margin - #line or 1) .. word, false
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

---@param rows string[][] A label and a text each.
---@return string
local function two_columns(rows)
  local margin = 0
  for _, row in ipairs(rows) do
    margin = math.max(margin, math.min(#row[1], WIDEST_LABEL) + 4)
  end
  local lines = tables.map(rows, function(row)
    return wrapped("  " .. row[1], margin, row[2])
  end)
  return table.concat(lines, "\n")
end

---@param slot moonreel.Slot
---@param label string
---@return string[]
local function slot_row(slot, label)
  return { label, ("(%s) %s"):format(api.type_of(slot), slot.text) }
end

---@param entry moonreel.ApiEntry|moonreel.ApiClass
---@return string
local function explain(entry)
  local rows, block = {}, entry.block or { params = {}, returns = {} }
  for _, param in ipairs(block.params) do
    rows[#rows + 1] = slot_row(param, param.name)
    local class = api.get().classes[param.type:match("moonreel%.%w+Options")]
    for _, field in ipairs(class and class.fields or {}) do
      rows[#rows + 1] = slot_row(field, "  " .. field.name)
    end
  end
  for _, result in ipairs(block.returns) do
    rows[#rows + 1] = slot_row(result, "-> " .. result.name)
  end
  for _, field in ipairs(entry.fields or {}) do
    rows[#rows + 1] = slot_row(field, "." .. field.name)
  end
  for _, member in ipairs(entry.members or {}) do
    local label = api.signature(member):sub(#entry.name + 1)
    rows[#rows + 1] = { label, annotations.first_sentence(member.text) }
  end
  local parts = { api.signature(entry), wrapped("", 0, entry.text), two_columns(rows) }
  return (table.concat(parts, "\n\n"):gsub("\n\n+", "\n\n"):gsub("\n+$", ""))
end

---"mr.fuse", "fuse", "Scores:top", "top" and "c:like" all name entries.
---@param name string
---@return moonreel.ApiEntry[]
local function named(name)
  local entries = api.get().entries
  local exact = entries[name] or entries["mr." .. name]
  if exact then return { exact } end
  local last, by_last = name:match("[^.:]*$"), {}
  for _, known in ipairs(tables.keys(entries)) do
    local key = known:match("[^.:]*$")
    by_last[key] = tables.extend(by_last[key] or {}, { entries[known] })
  end
  return errors.lookup("name", last, by_last)
end

---The first entry, from the top of the API, that has this value or annotation.
---@param value any
---@param block? moonreel.Annotation
---@return moonreel.ApiEntry?
local function entry_with(value, block)
  local best
  for _, entry in pairs(api.get().entries) do
    local class, method = entry.name:match("^(%w+):(.*)")
    local native = class and debug.getregistry()["moonreel." .. class]
    local own = native and type(native.__index) == "table" and rawget(native.__index, method)
    if rawequal(entry.value or own, value) or block and entry.block == block then
      best = best
          and (#best.name < #entry.name or #best.name == #entry.name and best.name < entry.name)
          and best
        or entry
    end
  end
  return best
end

---An object's class: C types carry its name, and Lua ones are known by their methods.
---@param value any
---@return moonreel.ApiEntry?
local function class_of(value)
  local found, metatable = api.get(), debug.getmetatable(value) or {}
  if found.classes[metatable.__name] then return found.classes[metatable.__name] end
  for _, method in next, metatable do
    local entry = type(method) == "function"
      and entry_with(method, sources.of_function(method, true))
    local class = entry and entry.name:match("^(%w+):")
    if class then return found.entries[class] end
  end
end

---@param topic any
---@return moonreel.ApiEntry[]
local function entries_for(topic)
  if type(topic) == "string" then return named(topic) end
  local block = type(topic) == "function" and sources.of_function(topic) or nil
  local entry = topic and entry_with(topic, block) or class_of(topic)
  if entry then return { entry } end
  if not block then error("there is no help on this " .. type(topic), 0) end
  local name = block.code:match("function ([%w_.:]+)") or "function"
  return { { name = name, block = block, text = block.text } }
end

---Prints what a function, module, object or name is for, from its annotations.
---@param topic? any With none, how to use the prompt.
return function(topic)
  local text = topic == nil and OVERVIEW
    or table.concat(tables.map(entries_for(topic), explain), "\n\n")
  io.stdout:write(text:gsub("[^\n]+", format.printable), "\n")
end
