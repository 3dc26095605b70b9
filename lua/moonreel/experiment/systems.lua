-- The strategies and runs of an experiment, and their answers to its topics.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local qrels_files = require("moonreel.eval.qrels")
local runs = require("moonreel.eval.runs")
local scores = require("moonreel.scores")
local shared = require("moonreel.util.shared")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local systems = {}

---@class moonreel.Entrant
---@field name string
---@field strategy? function|moonreel.Trainable
---@field params table
---@field run? moonreel.Run

---A table from name to value, a list of `{name, value}`, or both.
---@param given table?
---@return {[1]: string?, [2]: any, params: table?}[]
local function named_values(given)
  local list, by_name = {}, {}
  for key, value in pairs(given or {}) do
    if type(key) == "string" then by_name[key] = value end
  end
  for index, value in ipairs(given or {}) do
    local is_pair = type(value) == "table" and type(value[1]) == "string"
    list[index] = is_pair and value or { nil, value }
    options.check("experiment", is_pair and value or nil, {
      { "string" },
      { "any" },
      params = { "table" },
    })
  end
  for _, name in ipairs(tables.keys(by_name)) do
    list[#list + 1] = { name, by_name[name] }
  end
  return list
end

---@param entry table
---@return moonreel.Entrant
local function strategy_entrant(entry)
  local name, strategy = entry[1], entry[2]
  if not name then errors.fail("experiment: give each strategy a name: { mine = f }") end
  if type(strategy) ~= "function" and not training.is_trainable(strategy) then
    errors.fail("experiment: the strategy '%s' is a %s, not a function", name, type(strategy))
  end
  return { name = name, strategy = strategy, params = entry.params or {} }
end

---Runs go by their tags or, where a tag is used twice, by their files.
---@param entries table[]
---@param qrels moonreel.Qrels
---@param depth integer
---@return moonreel.Entrant[]
local function run_entrants(entries, qrels, depth)
  local uses = {}
  local loaded = tables.map(entries, function(entry)
    local reading = { repeats = qrels.stratified and "last" or nil, depth = depth }
    local run = type(entry[2]) == "string" and runs.read(entry[2], reading) or runs.from(entry[2])
    uses[run.name] = (uses[run.name] or 0) + 1
    return runs.renamed(run, qrels)
  end)
  return tables.map(loaded, function(run, index)
    local name, source = entries[index][1], entries[index][2]
    name = name
      or uses[run.name] > 1 and type(source) == "string" and files.name(source)
      or run.name
    local judged, problem = pcall(qrels_files.compare_topics, qrels, run.topics)
    if not judged then errors.fail("run '%s': %s", name, problem) end
    return { name = name, run = run, params = {} }
  end)
end

---The entrants, with the baseline first.
---@param opts table The checked options of the experiment.
---@param qrels moonreel.Qrels
---@return moonreel.Entrant[]
function systems.entrants(opts, qrels)
  local entrants = tables.map(named_values(opts.strategies), strategy_entrant)
  if #entrants > 0 and not opts.topics then errors.fail("experiment: strategies need topics") end
  tables.extend(entrants, run_entrants(named_values(opts.runs), qrels, opts.depth))
  if #entrants == 0 then errors.fail("experiment: give it strategies or runs to compare") end
  local place_of = {}
  for place, entrant in ipairs(entrants) do
    if place_of[entrant.name] then
      errors.fail("experiment: two systems are called '%s'; name them: { a = ... }", entrant.name)
    end
    place_of[entrant.name] = place
  end
  if opts.baseline then
    local place = errors.lookup("baseline", opts.baseline, place_of)
    table.insert(entrants, 1, table.remove(entrants, place))
  end
  return entrants
end

---Says where an error of the user's code happened.
---@param place string
---@param work function
---@param ... any
---@return any, any
local function at(place, work, ...)
  local succeeded, first, second = errors.try(work, ...)
  if not succeeded then errors.fail("%s: %s", place, tostring(first)) end
  return first, second
end

---@param entrant moonreel.Entrant
---@param case moonreel.ExperimentCase
---@param params table
---@return moonreel.Scores?
local function answer(entrant, case, params)
  local result
  if entrant.run then
    result = entrant.run.scores[case.judged_as]
  else
    result = shared.call(entrant.strategy --[[@as function]], case.args[1], case.topic, params)
  end
  if result == nil then return nil end
  if not scores.is(result) then errors.fail("expected Scores, got a %s", type(result)) end
  return case.without and result:without(case.without) or result
end

---Each entrant's run. A trained strategy answers a topic with what it learned on other topics.
---@param entrants moonreel.Entrant[]
---@param cases moonreel.ExperimentCase[]
---@param opts table The checked options of the experiment.
---@return {run: moonreel.Run, folds: table[]?}[]
function systems.answers(entrants, cases, opts)
  local context =
    { measure = opts.measures[1], depth = opts.depth, level = opts.level, cap = opts.cap }
  local params = {}
  local answers = tables.map(entrants, function(entrant, index)
    local answered = { run = { name = entrant.name, topics = {}, scores = {} } }
    if training.is_trainable(entrant.strategy) then
      params[index], answered.folds = at(
        ("training '%s'"):format(entrant.name),
        training.cross_validate,
        entrant.strategy,
        cases,
        entrant.params,
        context,
        opts.folds
      )
    end
    return answered
  end)
  -- Topic by topic, so that a shared source is used again while it is still kept.
  local progress <close> = log.progress("experiment", "topic")
  for done, case in ipairs(cases) do
    for index, entrant in ipairs(entrants) do
      local place = ("'%s' on topic %s"):format(entrant.name, case.topic.id)
      local own = params[index] and params[index][done] or entrant.params
      local result, run = at(place, answer, entrant, case, own), answers[index].run
      if result and #result > 0 then
        table.insert(run.topics, case.topic.id)
        run.scores[case.topic.id] = result:top(opts.depth):named() -- lets the sources go
      end
    end
    progress:update(done / #cases, done)
  end
  return answers
end

return systems
