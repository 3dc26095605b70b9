-- Finds annotations in moonreel's own files, in a checkout or an installed rock.
local annotations = require("moonreel.reference.annotations")
local files = require("moonreel.util.files")
local tables = require("moonreel.util.tables")

local sources = {}

local ROOT = files.parent(files.parent(debug.getinfo(1, "S").source:sub(2)))
local INSTALLED_TYPES = ROOT .. "/types"
local TYPES = files.kind(INSTALLED_TYPES) and INSTALLED_TYPES
  or ROOT .. "/../../types/moonreel/native"
local NATIVE = "^moonreel%.native%.(.*)"

---@type table<string, moonreel.AnnotatedFile>
local parsed = setmetatable({}, {
  __index = function(known, path)
    known[path] = annotations.read(path)
    return known[path]
  end,
})

---@param module string
---@return moonreel.AnnotatedFile?
function sources.module(module)
  local native = module:match(NATIVE)
  local path = native and ("%s/%s.lua"):format(TYPES, native)
    or package.searchpath(module, package.path)
  return path and files.kind(path) and parsed[path] or nil
end

---The described definition of a module's field or, with no field, of what the module returns.
---@param module string
---@param field? string
---@return moonreel.Annotation?
function sources.definition(module, field)
  local file = sources.module(module)
  for _, block in ipairs(file and file.blocks or {}) do
    local code = block.code
    local name = code:match("^function [%w_]+%.([%w_]+)") or code:match("^[%w_]+%.([%w_]+) =")
    local defines = field and name == field or not field and code:find("^return ")
    if defines and block.text ~= "" then return block end
  end
end

---@param work function
---@return moonreel.Annotation?
local function of_c_function(work)
  for _, module in ipairs(tables.keys(package.loaded)) do
    for name, value in pairs(module:find(NATIVE) and package.loaded[module] or {}) do
      if value == work then return sources.definition(module, name) end
    end
  end
end

---The annotation above any function, a user's too. A wrapper has that of what it wraps.
---@param work function
---@param unwrapped? boolean
---@return moonreel.Annotation?
function sources.of_function(work, unwrapped)
  local info = debug.getinfo(work, "Su")
  if info.what == "C" then return of_c_function(work) end
  local path = info.source:match("^@(.*)")
  local ours = path and path:sub(1, #ROOT + 1) == ROOT .. "/"
  local file = ours and parsed[path]
    or path and files.kind(path) == "file" and annotations.read(path)
  local block = file and file.by_line[info.linedefined] or nil
  if block or unwrapped or not ours then return block end
  for index = 1, info.nups do
    local _, inner = debug.getupvalue(work, index)
    if not block and type(inner) == "function" then block = sources.of_function(inner, true) end
  end
  return block
end

---@param folder string
---@param paths string[]
---@return string[] paths
local function add_lua_files(folder, paths)
  for _, name in ipairs(files.list(folder)) do
    local path = folder .. "/" .. name
    if name:find("%.lua$") then
      paths[#paths + 1] = path
    elseif path ~= TYPES and files.kind(path) == "directory" then
      add_lua_files(path, paths)
    end
  end
  return paths
end

---@class moonreel.DocumentedClass
---@field name string
---@field text string
---@field parents string
---@field fields moonreel.Slot[]
---@field methods table<string, moonreel.Annotation> Those that have a description.

---Every class by name, gathered from all the files that add to it.
---@return table<string, moonreel.DocumentedClass>
function sources.classes()
  local classes = {}
  for _, path in ipairs(add_lua_files(TYPES, add_lua_files(ROOT, {}))) do
    local class_of = {}
    for _, block in ipairs(parsed[path].blocks) do
      local variable, method = block.code:match("^function ([%w_]+):(%a[%w_]*)")
      if block.class then
        local class = classes[block.class]
          or { name = block.class, text = "", parents = "", fields = {}, methods = {} }
        class.text = class.text == "" and block.text or class.text
        class.parents = class.parents == "" and block.parents or class.parents
        tables.extend(class.fields, block.fields)
        classes[block.class], class_of[block.code:match("^local ([%w_]+)") or ""] = class, class
      elseif class_of[variable] and block.text ~= "" and not block.hidden then
        class_of[variable].methods[method] = block
      end
    end
  end
  return classes
end

return sources
