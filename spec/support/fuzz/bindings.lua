-- Calls every function and method of every C module with bad arguments.
local trials = require("spec.support.fuzz.trials")

local base = require("moonreel.native.base")
local calls = require("spec.support.fuzz.calls")
local files = require("moonreel.util.files")
local spoil = require("spec.support.fuzz.spoil")
local tables = require("moonreel.util.tables")

-- Arguments that keep their good values: the port stays 0, which is any free one, and the others
-- are long waits that the caller asks for.
local UNTOUCHED = {
  ["http.listen"] = { 1 },
  ["Listener:answer"] = { 3 },
  ["base.sleep"] = { 1 },
  ["eval.randomisation_test"] = { 2 },
}

local function find_functions()
  local found = {}
  local function add(prefix, holder)
    for key, value in pairs(type(holder) == "table" and holder or {}) do
      local ours = type(value) == "function" and debug.getinfo(value, "S").what == "C"
      if ours and key ~= "__gc" then found[prefix .. key] = value end
    end
  end
  local folder = files.parent(package.searchpath("moonreel.native.base", package.cpath))
  for _, file in ipairs(files.list(folder)) do
    local module = not file:find("^lib") and file:match("^(.*)%.so$")
    if module then add(module .. ".", require("moonreel.native." .. module)) end
  end
  for key, metatable in pairs(debug.getregistry()) do
    local class = type(key) == "string" and key:match("^moonreel%.(%u%w*)$")
    if class then
      add(class .. ":", metatable)
      add(class .. ":", metatable.__index)
    end
  end
  return found
end

local functions, name_of = find_functions(), {}
for _, name in ipairs(tables.keys(functions)) do
  name_of[functions[name]] = name_of[functions[name]] or name
end
local recorded, made_by = calls.record(require("spec.support.fuzz.tour"), function(run)
  return name_of[run]
end)

local function is_handle(value)
  return type(value) == "userdata" and debug.getmetatable(value).__close ~= nil
end

local function close(handle)
  local _ <close> = handle
end

-- The tour has used up its handles, so a trial gets new ones; now and then they are closed.
local function renewed(random, arguments)
  local copy, handles = tables.merge(arguments), {}
  for index = 1, arguments.n do
    local value = arguments[index]
    if type(value) == "function" then copy[index] = type end
    if io.type(value) then
      copy[index] = io.open("file", "w")
    elseif is_handle(value) and made_by[value] then
      local call = made_by[value]
      local made, handle = pcall(call.run, table.unpack(call.arguments, 1, call.arguments.n))
      copy[index] = made and handle or value
    end
    handles[#handles + 1] = is_handle(copy[index]) and copy[index] or nil
    if is_handle(copy[index]) and random:integer(8) == 1 then close(copy[index]) end
  end
  return copy, handles
end

local objects = calls.objects(recorded)

-- A result made of bad arguments must be safe to read.
local function read(value)
  local class = debug.getmetatable(value)
  if class and class.__name == "moonreel.Matrix" then value:first_nonfinite() end
  if class and class.__name == "moonreel.Scores" then value:positions(5) end
  if class and class.__name == "moonreel.Scanner" then value:next() end
  if is_handle(value) then close(value) end
end

local function try(name, random, good)
  local arguments, handles = renewed(random, good or { n = 0 })
  local keys, fixed, said = {}, tables.invert(UNTOUCHED[name] or {}), {}
  arguments.n = good and good.n + 1 or 4
  for index = 1, arguments.n do
    keys[#keys + 1] = not fixed[index] and index or nil
  end
  for change = 1, good and spoil.pick(random, { 1, 1, 2 }) or 4 do
    if random:integer(5) == 1 then
      arguments, said[change] = spoil.matrices(random, arguments)
    else
      arguments, said[change] =
        spoil.one(random, arguments, { objects = objects, depth = 4, keys = keys })
    end
  end
  while arguments.n > 0 and arguments[arguments.n] == nil do
    arguments.n = arguments.n - 1
  end
  local description = name .. " with " .. table.concat(said, " and ")
  local results =
    { trials.call(description, functions[name], table.unpack(arguments, 1, arguments.n)) }
  if not results[1] and type(results[2]) ~= "string" then
    trials.fault(name, description .. " raised a " .. type(results[2]))
  end
  pcall(read, results[2])
  tables.map(handles, close)
end

local unreached = {}
for _, name in ipairs(tables.keys(functions)) do
  local random, good = trials.random(name), recorded[name_of[functions[name]]] or {}
  unreached[#unreached + 1] = not good[1] and name or nil
  for trial = 1, trials.wanted(name) and trials.count(100) or 0 do
    base.use_variant(spoil.pick(random, base.variants()))
    try(name, random, good[trial % math.max(#good, 1) + 1])
  end
  base.threads(2)
end
print("without a good call:", table.concat(unreached, " "))
if #unreached > #tables.keys(functions) // 8 then
  trials.fault("tour", "the tour should also call " .. table.concat(unreached, ", "))
end
