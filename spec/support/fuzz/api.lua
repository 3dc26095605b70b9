-- Calls every public function and method with one mistake, and looks for Lua's own errors.
local trials = require("spec.support.fuzz.trials")

local api = require("moonreel.reference.api").get()
local calls = require("spec.support.fuzz.calls")
local sources = require("moonreel.reference.sources")
local spoil = require("spec.support.fuzz.spoil")
local tables = require("moonreel.util.tables")

-- stylua: ignore
local LEFT_OUT = {
  "mr.repl", "mr.show", "Session:browse", "Server:", "mr.cluster", -- wait, or start other programs
  "mr.models", -- downloads, and changes the user's own folder of models
  "mr.log", "mr.threads", "Collection:close", -- undo the setting of the trials
  "Examples:", -- for the learners; users only pass the object on
}
-- Large values of these are long jobs that the caller asked for.
local UNTOUCHED = tables.invert { "trials", "rounds", "steps" }

local function is_wanted(name)
  for _, prefix in ipairs(LEFT_OUT) do
    if name:sub(1, #prefix) == prefix then return false end
  end
  return trials.wanted(name)
end

local entries, name_of = {}, {}
for _, name in ipairs(tables.keys(api.entries)) do
  local entry = api.entries[name]
  local key = type(entry.value) == "function" and entry.value or name:find(":") and entry.block
  if key and not name_of[key] then
    entries[name], name_of[key] = entry, name
  end
end
local recorded = calls.record(require("spec.support.fuzz.tour"), function(run)
  local ours = debug.getinfo(run, "S").source:find("lua/moonreel/", 1, true)
  return name_of[run] or ours and name_of[sources.of_function(run, true)] or nil
end)
local objects = calls.objects(recorded)

-- The names of a parameter's options, by its annotation.
local function option_names(param)
  local class, names = api.classes[param.type:match("^[%w_.]*")], {}
  for _, field in ipairs(class and param.type:find("Options") and class.fields or {}) do
    names[#names + 1] = field.name:match("[%w_]+")
  end
  for name in (param.type:match("^{.*}$") or ""):gmatch("([%w_]+)%?:") do
    names[#names + 1] = name
  end
  return tables.filter(names, function(name)
    return not UNTOUCHED[name]
  end)
end

local function mistaken(random, good, params, selves)
  local place = random:integer(math.max(#params, 1))
  local names, index = params[place] and option_names(params[place]) or {}, place + selves
  if names[1] and random:integer(4) > 1 and not getmetatable(good[index]) then
    local arguments, how = tables.merge(good), { objects = objects, depth = 2, keys = names }
    local opts = tables.merge(good[index])
    local what
    arguments[index], what = spoil.one(random, opts, how)
    return arguments, "opts" .. what
  end
  -- Users pass on the records that moonreel makes, and do not write their own.
  local is_record = params[place] and api.classes[params[place].type] and not names[1]
  return spoil.one(
    random,
    good,
    { objects = objects, depth = is_record and 1 or 2, keys = { index } }
  )
end

local function try(name, run, arguments, what)
  local description = name .. " with " .. what
  local done, problem = trials.call(description, run, table.unpack(arguments, 1, arguments.n))
  -- Lua's usual "bad argument #1 to 'top'" is clear enough where it names what the user called.
  local usual = type(problem) == "string"
    and problem:find("bad argument #%d to '" .. name:match("[%w_]*$") .. "'")
  if not done and not usual and trials.is_internal(problem) then
    problem = tostring(problem):gsub("^[^:]*lua/moonreel/", ""):sub(1, 200)
    trials.fault(name .. problem:match("^[^ ]*"), description .. " -> " .. problem)
  end
end

-- A method that the tour left out is tried on an object that another method had.
local function stand_in(name)
  local class, method = name:match("^(%w+:)(.*)")
  for _, other in ipairs(class and tables.keys(recorded) or {}) do
    local object = other:sub(1, #class) == class and recorded[other][1][1]
    if object then return { run = object[method], { object } } end
  end
  return { run = entries[name].value, {} }
end

for _, name in ipairs(tables.filter(tables.keys(entries), is_wanted)) do
  local random, good = trials.random(name), recorded[name] or stand_in(name)
  local params, selves = (entries[name].block or {}).params or {}, name:find(":") and 1 or 0
  for trial = 1, good.run and trials.count(math.min(12 * #params, 40)) or 0 do
    local arguments, what = mistaken(random, good[trial % #good + 1], params, selves)
    arguments.n = #params + selves
    try(name, entries[name].value or good.run, arguments, what)
  end
end

local report = require("moonreel").open("c.reel"):check()
for _, problem in ipairs(tables.extend(tables.pluck(report.damaged, "problem"), report.catalogue)) do
  trials.fault(problem, "the mistakes damaged the collection: " .. tostring(problem))
end
