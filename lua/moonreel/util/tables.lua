-- Small helpers for Lua tables.
local tables = {}

---The keys, sorted.
---@generic K
---@param map table<K, any>
---@return K[]
function tables.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---@generic T, U
---@param list T[]
---@param change fun(item: T, index: integer): U
---@return U[]
function tables.map(list, change)
  local changed = {}
  for index, item in ipairs(list) do
    changed[index] = change(item, index)
  end
  return changed
end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function tables.filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

---In a list whose `field` ascends, the first item where it is above `value`, or else the last.
---@param list table[]
---@param field string
---@param value number
---@return integer index
function tables.first_above(list, field, value)
  local low, high = 1, #list
  while low < high do
    local middle = (low + high) // 2
    if list[middle][field] > value then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

---One field of each item.
---@param list table[]
---@param field any
---@return any[]
function tables.pluck(list, field)
  return tables.map(list, function(item)
    return item[field]
  end)
end

---Maps each item to its index, which also makes a set.
---@generic T
---@param list T[]
---@return table<T, integer>
function tables.invert(list)
  local index_of = {}
  for index, item in ipairs(list) do
    index_of[item] = index
  end
  return index_of
end

---A new table with the fields of all; later ones win, and nils are skipped.
---@param ... table?
---@return table
function tables.merge(...)
  local merged = {}
  for index = 1, select("#", ...) do
    for key, value in pairs(select(index, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

---Adds the items of `more` to the end of `list`.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function tables.extend(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---A table whose fields are modules, or fields of modules, loaded on first use.
---@param sources table<string, string> Name to `"module"` or `"module:field"`.
---@param what string What to call an unknown name in the error.
---@return table
function tables.lazy(sources, what)
  return setmetatable({}, {
    __sources = sources, -- lets completion and help list the names without loading them
    __index = function(loaded, name)
      local source = require("moonreel.util.errors").lookup(what, name, sources)
      local module, field = source:match("^([^:]+):?(.*)$")
      local value = require(module)
      loaded[name] = field == "" and value or value[field]
      return rawget(loaded, name)
    end,
    __pairs = function(loaded)
      local names, index = tables.keys(sources), 0
      return function()
        index = index + 1
        return names[index], names[index] and loaded[names[index]]
      end
    end,
  })
end

return tables
