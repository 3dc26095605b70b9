-- Finds strategies by name or file, trains them on judged topics, and saves and loads the result.
local bundle = require("moonreel.util.bundle")
local catalogue = require("moonreel.search.catalogue")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local shared = require("moonreel.util.shared")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local trained = {}

local KIND = "trained strategy"

---@class moonreel.TrainedRecord
---@field strategy? string The name of a built-in one.
---@field params table
---@field topics table<string, string> The text of each topic that it was trained on, by id.

---@type table<function, moonreel.TrainedRecord>
local records = setmetatable({}, { __mode = "k" })

---@param strategy moonreel.Trainable
---@param record moonreel.TrainedRecord
---@return function
local function bind(strategy, record)
  local warned = false
  local function bound(c, topic, params)
    topic = query.complete(topic)
    if not warned and record.topics[topic.id] == topic.text then
      log.warn("this strategy was trained on topic %s, so its result there is optimistic", topic.id)
      warned = true
    end
    return strategy(c, topic, tables.merge(record.params, params))
  end
  records[bound] = record
  return bound
end

---@class moonreel.TrainSearchOptions
---@field collection moonreel.Collection
---@field topics string|table
---@field qrels string|moonreel.Qrels|table
---@field params? table For the strategy.
---@field measure? string What training maximises (default "map").
---@field depth? integer Results that count (default 1000).

local OPTIONS = {
  collection = { "Collection", required = true },
  topics = { "string|table", required = true },
  qrels = { "string|table", required = true },
  params = { "table" },
  measure = { "string" },
  depth = { "integer", min = 1 },
}

---Trains a strategy on judged topics. The result is a plain strategy, for any collection.
---@param strategy string|moonreel.Trainable Or its name.
---@param opts moonreel.TrainSearchOptions
---@return function strategy
---@return table params What it learnt is in `model`.
function trained.train(strategy, opts)
  local checked = options.check("train", opts, OPTIONS)
  local method = type(strategy) == "string" and trained.find(strategy) or strategy
  if not training.is_trainable(method) then
    errors.fail("train: this strategy has nothing to learn; try weighted_sum, or mr.tune")
  end
  ---@cast method moonreel.Trainable
  local qrels = require("moonreel.eval.qrels").from(checked.qrels)
  local cases = require("moonreel.experiment.cases").make(
    tables.merge(checked, { leave_out = "groups" }),
    qrels
  )
  local context, record = { measure = checked.measure, depth = checked.depth }, { topics = {} }
  record.params = shared.during(training.fit, method, cases, checked.params, context)
  for _, case in ipairs(cases) do
    record.topics[case.topic.id] = query.complete(case.topic).text
  end
  for name, module in pairs(catalogue.sources) do
    if package.loaded[module] == method then record.strategy = name end
  end
  return bind(method, record), record.params
end

---Saves a strategy that `train` returned. The file holds data, and no code.
---@param path string
---@param strategy function
function trained.save(path, strategy)
  options.expect("save", "the path", path, "path")
  if not records[strategy] then errors.fail("save: expected a strategy from mr.search.train") end
  bundle.save(path, KIND, records[strategy])
end

---Loads a saved strategy.
---@param path string
---@param strategy? moonreel.Trainable What was trained, if it is not built in.
---@return function strategy
---@return table params
function trained.load(path, strategy)
  local record = bundle.load(options.expect("load", "the path", path, "path"), KIND)
  if not strategy and not record.strategy then
    local fix = "use --strategy FILE.lua --load %s, or mr.search.load(path, strategy)"
    errors.fail("%s: its strategy is not built in; " .. fix, path, path)
  end
  strategy = strategy or require(errors.lookup("strategy", record.strategy, catalogue.sources))
  return bind(strategy, record), record.params
end

---A strategy by its name, from a Lua file that returns one, or from a file that `save` wrote.
---@param name string
---@return function|moonreel.Trainable
function trained.find(name)
  options.expect("find", "the strategy's name", name, "path")
  if catalogue.sources[name] or not (name:find("[./]") or files.kind(name) == "file") then
    return (require(errors.lookup("strategy", name, catalogue.sources)))
  elseif files.extension(name) ~= "lua" then
    return (trained.load(name))
  end
  local strategy = files.run(name)
  if type(strategy) == "function" or training.is_trainable(strategy) then return strategy end
  error(("%s must end with: return function(c, topic, params) ... end"):format(name), 0)
end

return trained
