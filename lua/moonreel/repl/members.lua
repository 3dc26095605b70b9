-- The names that a value can be indexed by, found without loading a module or running user code.
local tables = require("moonreel.util.tables")

local members = {}

---Where each name of a `tables.lazy` table comes from; nil for any other value.
---@param value any
---@return table<string, string>?
function members.sources(value)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, "__sources")
end

---The fields and methods, inherited ones included, sorted. Metamethods are left out.
---@param value any
---@return string[]
function members.names(value)
  local names, visited = {}, {}
  while value ~= nil and not visited[value] do
    visited[value] = true
    for name in next, members.sources(value) or type(value) == "table" and value or {} do
      if type(name) == "string" and name:find("^_?%a[%w_]*$") then names[name] = true end
    end
    local metatable = debug.getmetatable(value)
    value = metatable and rawget(metatable, "__index")
  end
  return tables.keys(names)
end

return members
