-- What the trained fusions share: the channels' scaled scores for a topic, and their weighted sum.
local automatic = require("moonreel.search.automatic")
local channels = require("moonreel.search.channels")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local scores = require("moonreel.scores")
local shared = require("moonreel.util.shared")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local fusion = {}

---A topic with the answers to it.
---@class moonreel.Answers
---@field topic table
---@field sources table<string, moonreel.Scores> By name, with the best at 1; only those that answer.
---@field judgements? moonreel.Judgements In training.
---@field without? string[] In training: shots that do not count.

---@alias moonreel.Fuse fun(answers: moonreel.Answers, params: table): moonreel.Scores
---@alias moonreel.Learn fun(all: moonreel.Answers[], params: table, context: moonreel.TrainingContext): table

---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params table
---@return moonreel.Answers
local function ask(c, topic, params)
  local answers = { topic = query.complete(topic), sources = {} }
  for _, channel in ipairs(channels) do
    local found = shared.call(channel.search, c, answers.topic, params[channel.name])
    answers.sources[channel.name] = found and #found > 0 and automatic.scaled(found) or nil
  end
  return answers
end

---Training sees only the shots that some channel ranks within the depth.
---@param case moonreel.Case
---@param params table
---@param depth integer
---@return moonreel.Answers
local function pooled(case, params, depth)
  local answers, pool = ask(case.args[1], case.args[2], params), nil
  for _, source in pairs(answers.sources) do
    local head = source:top(depth + #(case.without or {})):named()
    pool = pool and pool | head or head
  end
  for name, source in pairs(answers.sources) do
    local positions = pool:positions()
    local values = source:column():take(positions)
    answers.sources[name] = scores.sparse(source:items(), positions, values)
  end
  answers.judgements, answers.without = case.judgements, case.without
  return answers
end

---The weighted sum of the sources. A lone source is the answer whatever its weight.
---@param sources table<string, moonreel.Scores>
---@param weights table<string, number>
---@return moonreel.Scores
function fusion.sum(sources, weights)
  local names = tables.keys(sources)
  if #names == 1 then return sources[names[1]] end
  return scores.sum(tables.map(names, function(name)
    return sources[name] * (weights[name] or 0)
  end))
end

---The measure of a result for a training topic.
---@param found moonreel.Scores
---@param answers moonreel.Answers
---@param context moonreel.TrainingContext
---@return number
function fusion.quality(found, answers, context)
  local memo = training.memo(context, fusion)
  memo.measure = memo.measure or training.measure(context)
  return memo.measure(
    answers.without and found:without(answers.without) or found,
    answers.judgements
  )
end

---The two halves of each strategy that `fusion.strategy` has made.
---@type table<moonreel.Trainable, {fuse: moonreel.Fuse, learn: moonreel.Learn, rules: table}>
fusion.parts = setmetatable({}, { __mode = "k" })

---A trainable strategy. It also takes each channel's options, under the channel's name.
---@param name string
---@param rules table<string, moonreel.OptionRule> Its own options.
---@param fuse moonreel.Fuse Finds what was learnt in `params.model`.
---@param learn moonreel.Learn Returns the model, as plain data.
---@return moonreel.Trainable
function fusion.strategy(name, rules, fuse, learn)
  local function check(params)
    local accepted = tables.merge(rules, { model = { "table" } })
    for _, channel in ipairs(channels) do
      accepted[channel.name] = { "table" }
    end
    return options.check(name, query.own(params), accepted)
  end
  local strategy = training.trainable(function(c, topic, params)
    local checked = check(params)
    local answers = ask(c, topic, checked)
    return next(answers.sources) and fuse(answers, checked) or query.nothing(c)
  end, function(cases, params, context)
    local checked, known = check(params), training.memo(context, pooled, params)
    local all = tables.map(cases, function(case)
      known[case] = known[case] or pooled(case, checked, context.depth or 1000)
      return known[case]
    end)
    all = tables.filter(all, function(answers)
      return next(answers.sources)
    end)
    return { model = learn(all, checked, context) }
  end)
  fusion.parts[strategy] = { fuse = fuse, learn = learn, rules = rules }
  return strategy
end

return fusion
