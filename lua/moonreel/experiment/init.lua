-- mr.experiment: runs strategies, measures them and tests their differences.
local Experiment = require("moonreel.experiment.result")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local make_cases = require("moonreel.experiment.cases").make
local measures = require("moonreel.eval.measures")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local qrels_files = require("moonreel.eval.qrels")
local shared = require("moonreel.util.shared")
local significance = require("moonreel.eval.significance")
local systems = require("moonreel.experiment.systems")
local tables = require("moonreel.util.tables")

---@class moonreel.ExperimentOptions
---@field qrels string|moonreel.Qrels|table The judgements.
---@field topics? string|table Strategies need them. Default: every judged topic.
---@field collection? moonreel.Collection|string What the strategies search.
---@field strategies? table By name, or a list of `{name, strategy, params = ...}`.
---@field runs? table Runs or their files: a list, or by name.
---@field baseline? string What the others are compared with. Default: the first.
---@field measures? string|string[] Default "map", or "xinfAP" for five-column qrels. Tuning maximises the first.
---@field depth? integer Results that count for a topic (default 1000).
---@field level? integer The lowest grade that is relevant (default 1).
---@field cap? integer The result size that xinfAP and infNDCG assume (default 1000).
---@field leave_out? "groups"|"examples"|"nothing" From results and judgements. Default: examples with their groups.
---@field folds? integer Folds of topics for strategies that are tuned or trained (default 5).
---@field alpha? number The significance level (default 0.05).
---@field trials? integer Of the randomisation test (default 100,000).
---@field seed? integer Of the randomisation test.
---@field title? string Of the HTML report.

local RULES = tables.merge(significance.RULES, {
  qrels = { "string|table", required = true },
  topics = { "string|table" },
  collection = { "string|table" },
  strategies = { "table" },
  runs = { "table" },
  baseline = { "string" },
  measures = { "string|table" },
  depth = { "integer", min = 1, default = 1000 },
  level = measures.JUDGING_RULES.level,
  cap = measures.JUDGING_RULES.cap,
  leave_out = { "string", choices = { "groups", "examples", "nothing" }, default = "groups" },
  folds = { "integer", min = 2 },
  alpha = { "number", min = 0, max = 1, default = 0.05 },
  title = { "string", default = "Experiment" },
})

local TIE = 1e-12 -- equal figures may be summed in different orders

---@param values number[]
---@return number
local function mean(values)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return sum / #values
end

---@param given any A name, a list of them or nil.
---@param stratified boolean
---@return string[]
local function measure_names(given, stratified)
  local names, seen = {}, {}
  for _, name in ipairs(type(given) == "table" and given or { given }) do
    measures.single(name)
    if not seen[name] then names[#names + 1] = name end
    seen[name] = true
  end
  return names[1] and names or { stratified and "xinfAP" or "map" }
end

---Fills in a system's figures and its mean precision-recall curve.
---@param system moonreel.System
---@param cases moonreel.ExperimentCase[]
---@param opts table
---@param curve moonreel.Measure[]
local function measure_system(system, cases, opts, curve)
  local judging = options.check("experiment", {
    depth = opts.depth,
    level = opts.level,
    cap = opts.cap,
  }, measures.JUDGING_RULES)
  local judged = tables.map(cases, function(case)
    local answer = system.run.scores[case.topic.id]
    if not answer then table.insert(system.unanswered, case.topic.id) end
    return native.judge(case.judgements, answer, judging)
  end)
  local function values_of(measure)
    return tables.map(judged, function(ranking)
      return measures.value(measure, ranking)
    end)
  end
  for _, name in ipairs(opts.measures) do
    system.values[name] = values_of(measures.single(name))
    system.mean[name] = mean(system.values[name])
  end
  system.curve = tables.map(tables.map(curve, values_of), mean)
end

---Compares each other system with the first on one measure. Those are one family for Holm.
---@param all moonreel.System[]
---@param name string
---@param opts table
local function compare(all, name, opts)
  local baseline, comparisons = all[1].values[name], {}
  for index = 2, #all do
    local values, wins, losses = all[index].values[name], 0, 0
    for topic, value in ipairs(values) do
      wins = wins + (value > baseline[topic] + TIE and 1 or 0)
      losses = losses + (value < baseline[topic] - TIE and 1 or 0)
    end
    local sampling = { trials = opts.trials, seed = opts.seed }
    comparisons[index - 1] = {
      difference = all[index].mean[name] - all[1].mean[name],
      wins = wins,
      losses = losses,
      ties = #values - wins - losses,
      p_uncorrected = significance.randomisation_test(values, baseline, sampling),
      p_t_uncorrected = #values > 1 and significance.t_test(values, baseline) or 1,
    }
  end
  local p = significance.holm(tables.pluck(comparisons, "p_uncorrected"))
  local p_t = significance.holm(tables.pluck(comparisons, "p_t_uncorrected"))
  for index, comparison in ipairs(comparisons) do
    comparison.p, comparison.p_t = p[index], p_t[index]
    comparison.significant = p[index] < opts.alpha
    all[index + 1].versus[name] = comparison --[[@as moonreel.Comparison]]
  end
end

---Compares strategies or runs on judged topics, with significance tests against a baseline.
---Strategies that are tuned or trained are cross-validated over the topics. A topic's examples and
---their groups are left out, and a topic with no answer counts as zero.
---@param opts moonreel.ExperimentOptions
---@return moonreel.Experiment
return function(opts)
  local checked = options.check("experiment", opts, RULES)
  local given = opts.collection
  if type(given) == "string" then
    checked.collection = require("moonreel.open")(given)
  elseif given and not given.group_of then
    errors.fail("experiment: collection must be a collection or its path")
  end
  local qrels = qrels_files.from(checked.qrels)
  local cases = make_cases(checked, qrels)
  checked.measures = measure_names(checked.measures, qrels.stratified)
  local entrants = systems.entrants(checked, qrels)
  local curve = measures.expand(qrels.stratified and "iprec@rec" or "iprec_at_recall")
  local all = shared.during(systems.answers, entrants, cases, checked)
  for _, system in ipairs(all) do
    system.name, system.unanswered = system.run.name, {}
    system.values, system.mean, system.versus = {}, {}, {}
    measure_system(system, cases, checked, curve)
    if #system.unanswered > 0 then
      local topics = qrels_files.name_topics(system.unanswered)
      log.warn("'%s' has no answer, which counts as zero, to %s", system.name, topics)
    end
    all[system.name] = system
  end
  for _, name in ipairs(checked.measures) do
    compare(all, name, checked)
  end
  return setmetatable({
    title = checked.title,
    alpha = checked.alpha,
    depth = checked.depth,
    measures = checked.measures,
    topics = tables.pluck(cases, "topic"),
    left_out = #tables.filter(cases, function(case)
      return case.without
    end) > 0 and checked.leave_out or nil,
    systems = all,
  }, Experiment)
end
