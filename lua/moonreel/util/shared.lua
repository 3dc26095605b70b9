-- Sources that several strategies use are computed once while an experiment runs.
local options = require("moonreel.util.options")

local shared = {}

-- Results live in two generations, and the older is dropped when the newer fills.
local GENERATION_BYTES, BYTES_PER_SCORE, BYTES_PER_ENTRY = 1 << 30, 12, 1024
local DEEPEST = 6

---@type {new: table, old: table, bytes: integer}?
local store

---Plain tables are compared by what they hold, and other objects by identity.
---@param value any
---@param objects any[] Collects what the key names by address, which has to stay alive.
---@param depth integer
---@return string
local function key_of(value, objects, depth)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" or kind == "nil" then
    return ("%q"):format(value)
  elseif kind ~= "table" or getmetatable(value) or depth > DEEPEST then
    objects[#objects + 1] = value
    return ("%p"):format(value)
  end
  local fields = {}
  for name, field in pairs(value) do
    local key = key_of(name, objects, depth + 1)
    fields[#fields + 1] = key .. "=" .. key_of(field, objects, depth + 1)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

---Calls `source`, unless it has already given Scores for equal arguments within `shared.during`.
---@param source function
---@param ... any
---@return any
function shared.call(source, ...)
  local kept = store
  if not kept then return source(...) end
  local entry, arguments = {}, { source, ... }
  local count = select("#", ...) + 1
  local last = arguments[count]
  if type(last) == "table" and not getmetatable(last) and next(last) == nil then
    arguments[count] = nil -- no options and empty options are the same call
  end
  local key = key_of(arguments, entry, 1)
  if kept.new[key] then return kept.new[key].result end
  entry = kept.old[key] or entry
  entry.result = entry.result or source(...)
  if getmetatable(entry.result) ~= "moonreel.Scores" then return entry.result end
  if kept.bytes > GENERATION_BYTES then
    kept.old, kept.new, kept.bytes = kept.new, {}, 0
  end
  kept.new[key], kept.bytes = entry, kept.bytes + BYTES_PER_ENTRY + BYTES_PER_SCORE * #entry.result
  return entry.result
end

---Makes a function that returns Scores run once for equal arguments within an experiment, however
---many strategies and tuning trials call it. Its result must depend on its arguments alone.
---@generic F: function
---@param source F
---@return F
function shared.source(source)
  options.value("shared", "the source", source, { "function", required = true })
  return function(...)
    return shared.call(source, ...)
  end
end

---Calls `work` with sharing on, and then forgets the results.
---@param work function
---@param ... any
---@return any ...
function shared.during(work, ...)
  local outer = store
  local _ <close> = setmetatable({}, {
    __close = function()
      store = outer
    end,
  })
  store = outer or { new = {}, old = {}, bytes = 0 }
  return work(...)
end

return shared
