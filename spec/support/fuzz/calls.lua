-- Records good calls, to be made again with something wrong. Random arguments alone would seldom
-- get past a function's first check.
local spoil = require("spec.support.fuzz.spoil")
local tables = require("moonreel.util.tables")

local calls = {}

local KEPT, EXAMINED = 4, 200 -- calls of each function

local function transferred(level)
  local info, values = debug.getinfo(level + 1, "r"), {}
  values.n = info.ntransfer
  for index = 1, values.n do
    values[index] = select(2, debug.getlocal(level + 1, info.ftransfer + index - 1))
  end
  return values
end

local function outline(arguments)
  local words = {}
  for index = 1, arguments.n do
    local value = arguments[index]
    local telling = type(value) == "userdata" or type(value) == "string" and #value < 10
    words[index] = telling and spoil.show(value):gsub("%d+x%d+", "")
      or type(value) == "table" and type(value.method) == "string" and value.method
      or type(value)
  end
  return table.concat(words, " ")
end

-- Runs `work`. For each function that `name_of` names, returns under that name its `run` and some
-- differing argument lists. Also returns, for each C object, the call that made it.
function calls.record(work, name_of)
  local by_name, made_by, pending = {}, setmetatable({}, { __mode = "k" }), {}
  local by_function = setmetatable({}, { __mode = "k" })
  debug.sethook(function(event)
    local run = debug.getinfo(2, "f").func
    if by_function[run] == nil then
      local name = name_of(run)
      if name then by_name[name] = by_name[name] or { run = run, seen = {}, count = 0 } end
      by_function[run] = by_name[name] or false
    end
    local record = by_function[run]
    if not record or record.count > EXAMINED and event ~= "return" then return end
    local values = transferred(2)
    if event == "return" then
      local made = pending[run] and type(values[1]) == "userdata" and not made_by[values[1]]
      if made then made_by[values[1]] = { run = run, arguments = pending[run] } end
      pending[run] = nil
      return
    end
    local key = outline(values)
    record.count, pending[run] = record.count + 1, values
    if #record < KEPT and not record.seen[key] then
      record[#record + 1], record.seen[key] = values, true
    end
  end, "cr")
  work()
  debug.sethook()
  return by_name, made_by
end

-- One object of each class among the recorded arguments.
function calls.objects(by_name)
  local objects, seen = {}, {}
  for _, name in ipairs(tables.keys(by_name)) do
    for _, arguments in ipairs(by_name[name]) do
      for index = 1, arguments.n do
        local value = arguments[index]
        local class = type(value) ~= "string" and debug.getmetatable(value)
        if class and not seen[class] and not io.type(value) then
          objects[#objects + 1], seen[class] = value, true
        end
      end
    end
  end
  return objects
end

return calls
