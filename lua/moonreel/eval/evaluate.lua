-- Evaluates a whole run.
local errors = require("moonreel.util.errors")
local layout = require("moonreel.eval.layout")
local measures = require("moonreel.eval.measures")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local qrels_files = require("moonreel.eval.qrels")
local runs = require("moonreel.eval.runs")
local tables = require("moonreel.util.tables")

---A run's figures. It prints as trec_eval or sample_eval would.
---@class moonreel.Evaluation
---@field topics string[] The topics that are averaged.
---@field unanswered string[] Judged topics that the run lacks.
---@field unjudged string[] Topics of the run that have no judgements, and are ignored.
---@field per_topic table<string, table<string, number|string>> By topic, then by measure.
---@field all table<string, number|string> By measure: the mean, or the sum of a count.
---@field package measures moonreel.Measure[]
---@field package sample_cap? integer Set when the layout is sample_eval's.
local Evaluation = {}
Evaluation.__index = Evaluation

---The figures in the layout of trec_eval, or of sample_eval.
---@param opts? {per_topic?: boolean, summary?: boolean} By default, only the summary.
---@return string
function Evaluation:text(opts)
  local parts = options.check("text", opts, {
    per_topic = { "boolean", default = false },
    summary = { "boolean", default = true },
  })
  if self.sample_cap then return layout.sample_eval(self, self.measures, parts, self.sample_cap) end
  return layout.trec_eval(self, self.measures, parts)
end

function Evaluation:__tostring()
  return self:text():sub(1, -2)
end

---@class moonreel.EvaluateOptions: moonreel.JudgingOptions
---@field measures? string|string[] As after trec_eval's -m. Default: its usual ones, or sample_eval's.
---@field unanswered? "zero"|"skip"|"error" For a judged topic that the run lacks (default zero).
---@field run? integer Which run, of an XML submission that holds several.

local RULES = tables.merge(measures.JUDGING_RULES, {
  measures = { "string|table" },
  unanswered = { "string", choices = { "zero", "skip", "error" }, default = "zero" },
  run = { "integer", min = 1 },
})

local GEOMETRIC_FLOOR = 1e-5

---@param result moonreel.Evaluation
---@param measure moonreel.Measure
---@return number
local function summarise(result, measure)
  local how, sum = measure.family.summary, 0
  for _, topic in ipairs(result.topics) do
    local value = result.per_topic[topic][measure.name] --[[@as number]]
    sum = sum + (how == "geometric" and math.log(math.max(value, GEOMETRIC_FLOOR)) or value)
  end
  if how == "sum" then return sum end
  return how == "geometric" and math.exp(sum / #result.topics) or sum / #result.topics
end

---sample_eval sums its estimate of the relevant documents over every judged topic.
---@param qrels moonreel.Qrels
---@param measure moonreel.Measure
---@param opts table
---@return number
local function sum_over_pool(qrels, measure, opts)
  local sum = 0
  for _, topic in ipairs(qrels.topics) do
    sum = sum + measures.value(measure, native.judge(qrels.judgements[topic], nil, opts))
  end
  return sum
end

---@param run moonreel.Run
---@param qrels moonreel.Qrels
---@param policy string
---@return moonreel.Evaluation
local function choose_topics(run, qrels, policy)
  local unanswered, unjudged = qrels_files.compare_topics(qrels, run.topics)
  if policy == "error" and #unanswered > 0 then
    errors.fail(
      "the run does not answer judged %s; pass -c to count as zero what is not answered",
      qrels_files.name_topics(unanswered)
    )
  end
  local topics = tables.filter(qrels.topics, function(topic)
    return policy == "zero" or run.scores[topic]
  end)
  local result = { topics = topics, unanswered = unanswered, unjudged = unjudged, per_topic = {} }
  return setmetatable(result, Evaluation)
end

---sample_eval's last cutoff is its cap.
---@param qrels moonreel.Qrels
---@param cap integer
---@return string[]
local function default_measures(qrels, cap)
  return qrels.stratified and { "sample_eval", "iP.5,10,15,20,30,100,200,500," .. cap }
    or { "official" }
end

---Evaluates a run as trec_eval does or, against five-column qrels, as sample_eval does.
---@param run string|moonreel.Run|table A file, or anything else that `mr.eval.run` takes.
---@param qrels string|moonreel.Qrels|table A file, or anything else that `mr.eval.qrels` takes.
---@param opts? moonreel.EvaluateOptions
---@return moonreel.Evaluation
return function(run, qrels, opts)
  local checked = options.check("evaluate", opts, RULES)
  local names = type(checked.measures) == "string" and { checked.measures } or checked.measures
  local selected = names and measures.select(names)
  qrels = qrels_files.from(qrels)
  selected = selected or measures.select(default_measures(qrels, checked.cap))
  if type(run) == "string" then
    run = runs.read(
      run,
      { repeats = qrels.stratified and "last" or nil, depth = checked.depth, run = checked.run }
    )
  end
  run = runs.renamed(runs.from(run), qrels)

  local result = choose_topics(run, qrels, checked.unanswered)
  result.measures, result.all = selected, { runid = run.name, num_q = #result.topics }
  result.sample_cap = qrels.stratified and not names and checked.cap or nil
  local computed = tables.filter(selected, function(measure)
    return not result.all[measure.name]
  end)
  for _, topic in ipairs(result.topics) do
    local judged, values = native.judge(qrels.judgements[topic], run.scores[topic], checked), {}
    for _, measure in ipairs(computed) do
      values[measure.name] = measures.value(measure, judged, checked.documents)
    end
    result.per_topic[topic] = values
  end
  for _, measure in ipairs(computed) do
    if measure.family.summary == "pool" then
      result.all[measure.name] = sum_over_pool(qrels, measure, checked)
    elseif measure.family.summary ~= "none" then
      result.all[measure.name] = summarise(result, measure)
    end
  end
  return result
end
