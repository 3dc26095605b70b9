-- The public API: every name that `mr` leads to, and every class that those take or return.
local errors = require("moonreel.util.errors")
local sources = require("moonreel.reference.sources")
local tables = require("moonreel.util.tables")

local api = {}

---A function, a constant or a table of further names.
---@class moonreel.ApiEntry
---@field name string Such as "mr.eval.holm" or "Scores:top".
---@field value? any
---@field block? moonreel.Annotation
---@field text string
---@field members? moonreel.ApiEntry[]

local DEEPEST = 3

---@param value any
---@return table<string, string>?
local function lazy_sources(value)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, "__sources")
end

---@param value any
---@return boolean
local function is_namespace(value)
  if lazy_sources(value) then return true end
  if type(value) ~= "table" or getmetatable(value) or rawget(value, "__index") then return false end
  for _, field in pairs(value) do
    if type(field) == "function" then return true end
  end
  return false
end

---@param owner table
---@param key string
---@return any
local function load_field(owner, key)
  return owner[key]
end

---@param name string
---@param value any
---@param source string? "module" or "module:field".
---@param depth integer
---@return moonreel.ApiEntry
local function entry_of(name, value, source, depth)
  local module, field = (source or ""):match("^([^:]+):?(.*)")
  field = field ~= "" and field or nil
  local block = module and sources.definition(module, field)
    or type(value) == "function" and sources.of_function(value)
    or nil
  local entry = { name = name, value = value, block = block, text = block and block.text or "" }
  if depth == DEEPEST or not is_namespace(value) then return entry end
  local file, lazy = module and not field and sources.module(module), lazy_sources(value)
  entry.text = file and file.header:gsub("^[%w_.]+: ", ""):gsub("^%l", string.upper) or entry.text
  local keys = {}
  for key in pairs(lazy or value) do
    if type(key) == "string" and key:find("^%l[%w_]*$") then keys[key] = true end
  end
  entry.members = tables.map(tables.keys(keys), function(key)
    -- A module that this build lacks is still described by its annotations.
    local loaded, member = errors.try(load_field, value, key)
    local inner = lazy and lazy[key] or file and module .. ":" .. key or nil
    return entry_of(name .. "." .. key, loaded and member or nil, inner, depth + 1)
  end)
  entry.members = tables.filter(entry.members, function(member)
    return member.members
      or member.block and not member.block.hidden
      or type(member.value) == "function"
  end)
  return entry
end

---A class's own fields, then those that it inherits.
---@param class moonreel.DocumentedClass
---@param classes table<string, moonreel.DocumentedClass>
---@return moonreel.Slot[]
local function all_fields(class, classes)
  local fields = tables.extend({}, class.fields)
  for parent in class.parents:gmatch("[%w_.]+") do
    if classes[parent] then tables.extend(fields, all_fields(classes[parent], classes)) end
  end
  return fields
end

---@class moonreel.Api
---@field root moonreel.ApiEntry
---@field entries table<string, moonreel.ApiEntry> Functions, tables, classes and methods, by name.
---@field classes table<string, moonreel.ApiClass> By full name, such as "moonreel.Scores".

---@class moonreel.ApiClass: moonreel.ApiEntry
---@field fields moonreel.Slot[]

---@return moonreel.Api
local function build()
  local classes = sources.classes()
  local found =
    { root = entry_of("mr", require("moonreel"), "moonreel", 0), entries = {}, classes = {} }
  local visit

  local function reach(slots)
    for full_name in table.concat(tables.pluck(slots, "type"), " "):gmatch("moonreel%.[%w_]+") do
      local class, name = classes[full_name], full_name:match("[^.]*$")
      if class and not found.classes[full_name] then
        local members = tables.map(tables.keys(class.methods), function(method)
          local block = class.methods[method]
          return { name = name .. ":" .. method, block = block, text = block.text }
        end)
        -- An object's field with neither a description nor a plain type is its own business.
        local fields = tables.filter(all_fields(class, classes), function(field)
          local inner = classes[field.type]
          return #members == 0 or field.text ~= "" or not (inner and next(inner.methods))
        end)
        found.classes[full_name] =
          { name = name, text = class.text, members = members, fields = fields }
        visit(found.classes[full_name])
        reach(fields)
      end
    end
  end

  function visit(entry)
    found.entries[entry.name] = entry
    reach(entry.block and entry.block.params or {})
    reach(entry.block and entry.block.returns or {})
    for _, member in ipairs(entry.members or {}) do
      visit(member)
    end
  end

  visit(found.root)
  return found
end

local built

---@return moonreel.Api
function api.get()
  built = built or build()
  return built
end

---Such as "mr.open(path, opts?)".
---@param entry moonreel.ApiEntry
---@return string
function api.signature(entry)
  local block = entry.block
  local called = block
    and (type(entry.value) == "function" or block.code:find("function") or block.params[1])
  if entry.members or not (block and called) then return entry.name end
  return ("%s(%s)"):format(entry.name, require("moonreel.reference.annotations").arguments(block))
end

---A type as the manual writes it.
---@param slot moonreel.Slot
---@return string
function api.type_of(slot)
  return (slot.type:gsub("moonreel%.", ""))
end

return api
