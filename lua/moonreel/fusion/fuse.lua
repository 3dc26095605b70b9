-- mr.fuse: applies a fusion rule to Scores, to whole runs, or to strategies.
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local norms = require("moonreel.fusion.norms")
local options = require("moonreel.util.options")
local rules = require("moonreel.fusion.rules")
local scores = require("moonreel.scores")
local shared = require("moonreel.util.shared")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local fuse = {}

---@class moonreel.FusionOptions
---@field method? string|function|moonreel.Trainable A rule, its name or its file (default "combsum").
---@field norm? string|function Default "minmax", and "raw" for the rules that read only ranks.
---@field params? table For the rule.

---@class moonreel.FuseOptions: moonreel.FusionOptions
---@field qrels? any Judgements, or their file, for a rule that is tuned or trained.
---@field folds? integer Folds of judged topics (default 5).
---@field measure? string What tuning maximises (default "map", or "xinfAP" for five-column qrels).
---@field depth? integer Results kept for each topic of a run (default 1000).
---@field name? string Of the fused run.

local FUSION = {
  method = { "string|function|table", default = "combsum" },
  norm = { "string|function" },
  params = { "table" },
}
local NO_PARAMS = {} -- always this table, by which tuning finds its work on earlier folds
local OF_RUNS = tables.merge(FUSION, {
  qrels = { "string|table" },
  folds = { "integer", min = 2 },
  measure = { "string" },
  depth = { "integer", min = 1, default = 1000 },
  name = { "string" },
})

---Names the sources that have no name, normalises them and aligns them, once for all later use.
---@param sources moonreel.Scores[]
---@param names string[]
---@param opts moonreel.FusionOptions
---@return moonreel.Scores[]
local function prepare(sources, names, opts)
  local named = tables.map(sources, function(source, index)
    if not scores.is(source) then errors.fail("fuse: source %d is not Scores", index) end
    return source:name() and source or source:named(names[index] or ("source " .. index))
  end)
  return scores.align(norms.normalise(named, opts.norm or rules.default_norm(opts.method)))
end

---A TRECVID submission calls a topic 661, and a TREC run of the same year calls it 1661.
---@param given any[]
---@return moonreel.Run[]
local function read_runs(given)
  local run_files, long = require("moonreel.eval.runs"), { judgements = {} }
  local runs = tables.map(given, function(source)
    local run = run_files.from(source)
    for _, topic in ipairs(run.topics) do
      long.judgements[topic] = topic:find("^1%d%d%d$")
    end
    return run
  end)
  return tables.map(runs, function(run)
    return run_files.renamed(run, long --[[@as moonreel.Qrels]])
  end)
end

---The topics of any run, in the order in which they first appear.
---@param runs table[]
---@return string[]
local function topics_of(runs)
  local topics, seen = {}, {}
  for _, run in ipairs(runs) do
    for _, topic in ipairs(run.topics) do
      if not seen[topic] then topics[#topics + 1] = topic end
      seen[topic] = true
    end
  end
  for _, run in ipairs(runs) do
    local lacking = #topics - #run.topics
    if lacking > 0 then
      log.warn("%s has no results for %s of %d", run.name, format.count(lacking, "topic"), #topics)
    end
  end
  return topics
end

---Parameters for each judged topic from the other folds, and for any topic from all judged ones.
---@param rule moonreel.Trainable|function
---@param topics string[]
---@param sources_of fun(topic: string): moonreel.Scores[]
---@param opts moonreel.FuseOptions
---@return table<string, table> by_topic
---@return table overall
local function train(rule, topics, sources_of, opts)
  local eval = require("moonreel.eval")
  local qrels = eval.match_topics(eval.qrels(opts.qrels), topics)
  local judged = tables.filter(topics, function(topic)
    return qrels.judgements[topic]
  end)
  local qrels_files = require("moonreel.eval.qrels")
  local _, unjudged = qrels_files.compare_topics(qrels, topics)
  if #unjudged > 0 then log.note("not judged: %s", qrels_files.name_topics(unjudged)) end
  local cases = tables.map(judged, function(topic)
    return { args = { sources_of(topic) }, judgements = qrels.judgements[topic] }
  end)
  local measure = opts.measure or qrels.stratified and "xinfAP" or "map"
  local params, context = opts.params or {}, { measure = measure, depth = opts.depth, memo = {} }
  local by_case, by_fold = training.cross_validate(rule, cases, params, context, opts.folds)
  log.note("%d judged topics, cross-validated in %d folds", #judged, #by_fold)
  local by_topic = {}
  for index, topic in ipairs(judged) do
    by_topic[topic] = by_case[index]
  end
  return by_topic, training.fit(rule, cases, params, context)
end

---@param given any[]
---@param opts moonreel.FuseOptions
---@return table run
local function fuse_runs(given, opts)
  local rule = rules.find(opts.method)
  local trains = training.is_trainable(rule) and not (opts.params and opts.params.trained)
  if trains and not opts.qrels then errors.fail("fuse: this method needs qrels to train on") end
  if not trains and (opts.qrels or opts.measure or opts.folds) then
    errors.fail("fuse: qrels, measure and folds are only for a method that is tuned or trained")
  end
  local runs = read_runs(given)
  local topics, names, nothing = topics_of(runs), tables.pluck(runs, "name"), scores.from_table {}
  local function sources_of(topic)
    local sources = tables.map(runs, function(run)
      return run.scores[topic] or nothing
    end)
    return prepare(sources, names, opts)
  end
  local by_topic, params = {}, opts.params or {}
  if trains then
    by_topic, params = train(rule, topics, sources_of, opts)
  end
  local name = opts.name or rules.run_name(opts.method)
  local fused = { name = name, topics = topics, scores = {}, params = params }
  for _, topic in ipairs(topics) do
    local result = training.run(rule, { args = { sources_of(topic) } }, by_topic[topic] or params)
    fused.scores[topic] = result:top(opts.depth)
  end
  return fused
end

---Fuses a list of Scores into Scores, or a list of runs or run files into a run. A rule that is
---tuned or trained fuses each judged topic with what it learned on other topics; the run's
---`params` are those learned on all of them, for new topics.
---@param sources moonreel.Scores[]|any[]
---@param opts? moonreel.FuseOptions
---@return any
function fuse.fuse(sources, opts)
  if type(sources) ~= "table" or #sources == 0 then
    errors.fail("fuse: expected a list of Scores, of runs or of run files")
  end
  if not scores.is(sources[1]) then
    return fuse_runs(sources, options.check("fuse", opts, OF_RUNS))
  end
  opts = options.check("fuse", opts, FUSION)
  local case = { args = { prepare(sources, {}, opts) } }
  return training.run(rules.find(opts.method), case, opts.params or {})
end

---A strategy that fuses the results of other strategies. It is trained if its rule is, or any of them.
---@param strategies (function|moonreel.Trainable)[]
---@param opts? moonreel.FusionOptions
---@return function|moonreel.Trainable
function fuse.strategy(strategies, opts)
  opts = options.check("fusion.strategy", opts, FUSION)
  if type(strategies) ~= "table" or #strategies == 0 then
    errors.fail("fusion.strategy: expected a list of strategies")
  end
  local rule, sources_learn = rules.find(opts.method), false
  for index, strategy in ipairs(strategies) do
    sources_learn = sources_learn or training.is_trainable(strategy)
    if type(strategy) ~= "function" and not training.is_trainable(strategy) then
      errors.fail("fusion.strategy: strategy %d is a %s, not a function", index, type(strategy))
    end
  end
  local function sources_of(collection, topic, learned)
    local sources = tables.map(strategies, function(strategy, index)
      local own = learned and learned[index] or {}
      return shared.call(strategy --[[@as function]], collection, topic, own)
        or scores.from_table {}
    end)
    return prepare(sources, {}, opts)
  end
  local function apply(collection, topic, params)
    local own = tables.merge(opts.params, params)
    local sources = sources_of(collection, topic, own.of_sources)
    own.of_sources, own.trained = nil, training.is_trainable(rule) and own.trained or nil
    return rule(sources, own)
  end
  if not sources_learn and not training.is_trainable(rule) then return apply end

  local trainable = training.trainable(apply, function(cases, params, context)
    local known = training.memo(context, apply)
    local learned = sources_learn
        and tables.map(strategies, function(strategy)
          return training.fit(strategy, cases, NO_PARAMS, context)
        end)
      or nil
    if not training.is_trainable(rule) then return { of_sources = learned } end
    local answered = learned and {} or known -- what sources learn differs from fold to fold
    local of_rule = tables.map(cases, function(case)
      answered[case] = answered[case]
        or tables.merge(case, { args = { sources_of(case.args[1], case.args[2], learned) } })
      return answered[case]
    end)
    known[params] = known[params] or tables.merge(opts.params, params)
    return tables.merge(
      training.fit(rule, of_rule, known[params], context),
      { of_sources = learned }
    )
  end)
  trainable.folds = training.is_trainable(rule) and rule.folds or nil
  return trainable
end

return fuse
