-- Files that the prompt has loaded, and the values that follow their edits.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")

---@class moonreel.LoadedFile
---@field path string
---@field source string
---@field latest any What the file returned last.
---@field value any What the user holds: the first table, or a function that calls the latest.

---@class moonreel.Reloader
---@field private env table
---@field private loaded moonreel.LoadedFile[]
local Reloader = {}
Reloader.__index = Reloader

---@param env table The variables of the prompt, which the files share.
---@return moonreel.Reloader
function Reloader.new(env)
  return setmetatable({ env = env, loaded = {} }, Reloader)
end

---@param file moonreel.LoadedFile
---@param new any
local function adopt(file, new)
  local same_type = type(new) == type(file.value)
  file.latest = new
  if type(new) == "function" then
    file.value = same_type and file.value or function(...)
      return file.latest(...)
    end
  elseif type(new) == "table" and same_type and not rawequal(new, file.value) then
    for key in next, file.value do
      file.value[key] = nil
    end
    for key, field in next, new do
      rawset(file.value, key, field)
    end
    debug.setmetatable(file.value, debug.getmetatable(new))
  else
    file.value = new
  end
end

---Runs a file. If that fails, what it gave before stays in force.
---@param path string
---@param ... any Its arguments.
---@return any value
function Reloader:run(path, ...)
  local source = files.read_text(path)
  local chunk, problem = load((source:gsub("^#", "--")), "@" .. path, "t", self.env)
  if not chunk then error(problem, 0) end
  local new, file = chunk(...), nil
  for _, known in ipairs(self.loaded) do
    file = known.path == path and known or file
  end
  if not file then
    file = { path = path }
    table.insert(self.loaded, file)
  end
  file.source = source
  adopt(file, new)
  return file.value
end

---Like `require`, but a module in the working folder is followed by `reload`.
---@param name string
---@return any
function Reloader:require(name)
  local path = package.loaded[name] == nil
    and not name:find("^moonreel")
    and package.searchpath(name, "./?.lua;./?/init.lua")
  if path then package.loaded[name] = self:run(path, name, path) or true end
  return (require(name))
end

---Runs a file, and names its result after it unless that name is in use.
---@param path string
---@return any value
function Reloader:define(path)
  local value, name = self:run(path), files.name(path):match("^([%a_][%w_]*)%.lua$")
  if name and value ~= nil and self.env[name] == nil then
    self.env[name] = value
    log.note("%s is now the variable %s", path, name)
  end
  return value
end

---Runs each file again that has changed.
function Reloader:refresh()
  if #self.loaded == 0 then errors.fail('nothing to reload yet; start with reload "FILE.lua"') end
  local changed = false
  for _, file in ipairs(self.loaded) do
    if files.kind(file.path) and files.read_text(file.path) ~= file.source then
      self:run(file.path)
      log.note("reloaded %s", file.path)
      changed = true
    end
  end
  if not changed then log.note("no file has changed") end
end

---The function that a value returned by `run` stands for.
---@param value any
---@return any
function Reloader:latest(value)
  for _, file in ipairs(self.loaded) do
    if rawequal(file.value, value) then return file.latest end
  end
  return value
end

return Reloader
