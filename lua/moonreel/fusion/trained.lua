-- The fusion rules that learn from judged topics what a source's ranks are worth.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local parameters = require("moonreel.fusion.parameters")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

---@type table<string, moonreel.Trainable>
local rules = {}

---Which ranks of one source, on one topic, hold a relevant item.
---@class moonreel.Hits
---@field length integer
---@field relevant integer In the judgements.
---@field [integer] integer The ranks, ascending.

---@class moonreel.PerSourceRule
---@field params? table<string, moonreel.OptionRule>
---@field learn fun(topics: moonreel.Hits[], p: table): any One source's model.
---@field score fun(source: moonreel.Scores, model: any, p: table): moonreel.Scores
---@field combine? fun(parts: moonreel.Scores[]): moonreel.Scores Default: their sum.

---@param case moonreel.Case
---@param level integer The lowest grade that is relevant.
---@return moonreel.Hits[] by_source
local function hits_of(case, level)
  return tables.map(case.args[1], function(source)
    local grades = case.judgements:grades(case.without and source:without(case.without) or source)
    local hits = { length = #grades, relevant = #case.judgements:relevant(level) }
    for rank, grade in ipairs(grades) do
      if grade >= level then hits[#hits + 1] = rank end
    end
    return hits
  end)
end

---@param name string
---@param rule moonreel.PerSourceRule
local function define(name, rule)
  local accepted = tables.merge(rule.params, { models = { "table", required = true } })
  local apply = parameters.checked(name, accepted, function(sources, p)
    if #p.models ~= #sources then
      errors.fail("%s was trained on %d sources, not %d", name, #p.models, #sources)
    end
    return (rule.combine or scores.sum)(tables.map(sources, function(source, index)
      return rule.score(source, p.models[index], p)
    end))
  end)
  rules[name] = training.trainable(apply, function(cases, given, context)
    local p = options.check(name, given, rule.params or {})
    local known = training.memo(context, hits_of)
    local hits = tables.map(cases, function(case)
      known[case] = known[case] or hits_of(case, context.level or 1)
      return known[case]
    end)
    return {
      models = tables.map(hits[1], function(_, index)
        return rule.learn(tables.pluck(hits, index), p)
      end),
    }
  end)
end

---The mean precision within each segment, which ends at the given rank.
---@param topics moonreel.Hits[]
---@param ends_for fun(length: integer): integer[]
---@return number[]
local function segment_precisions(topics, ends_for)
  local precisions = {}
  for _, hits in ipairs(topics) do
    local next_hit, previous = 1, 0
    for segment, last in ipairs(ends_for(hits.length)) do
      local first_hit = next_hit
      while hits[next_hit] and hits[next_hit] <= last do
        next_hit = next_hit + 1
      end
      local precision = (next_hit - first_hit) / math.max(last - previous, 1)
      precisions[segment], previous = (precisions[segment] or 0) + precision / #topics, last
    end
  end
  return precisions
end

---A value for each rank, from one for each segment.
---@param values number[]
---@param ends integer[]
---@return moonreel.Matrix
local function by_segment(values, ends)
  return base.stack(tables.map(ends, function(last, segment)
    return base.filled(last - (ends[segment - 1] or 0), 1, values[segment], "f64")
  end))
end

---For each rank, the share of the lists that long which have a relevant item there.
---@param topics moonreel.Hits[]
---@return number[]
local function rank_precisions(topics)
  local found, ending, longest = {}, {}, 0
  for _, hits in ipairs(topics) do
    ending[hits.length], longest = (ending[hits.length] or 0) + 1, math.max(longest, hits.length)
    for _, rank in ipairs(hits) do
      found[rank] = (found[rank] or 0) + 1
    end
  end
  local precisions, lists = {}, #topics
  for rank = 1, longest do
    lists = lists - (ending[rank - 1] or 0)
    precisions[rank] = (found[rank] or 0) / lists
  end
  return precisions
end

-- MAPFuse: the source's mean average precision, over the rank.
define("mapfuse", {
  learn = function(topics)
    local total = 0
    for _, hits in ipairs(topics) do
      for found, rank in ipairs(hits) do
        total = total + found / rank / hits.relevant
      end
    end
    return total / #topics
  end,
  score = function(source, map)
    return map / source:ranks()
  end,
})

-- PosFuse: the chance that the source has a relevant item at that rank.
define("posfuse", {
  learn = rank_precisions,
  score = function(source, precisions)
    return source:by_rank(precisions)
  end,
})

-- SlideFuse: PosFuse's chance, averaged over the ranks within `window`.
define("slidefuse", {
  params = { window = { "integer", min = 0, default = 5 } },
  learn = rank_precisions,
  score = function(source, precisions, p)
    local smoothed, length = {}, #source
    for rank = 1, math.min(length, #precisions + p.window) do
      local first, last, total = math.max(rank - p.window, 1), math.min(rank + p.window, length), 0
      for other = first, math.min(last, #precisions) do
        total = total + precisions[other]
      end
      smoothed[rank] = total / (last - first + 1)
    end
    return source:by_rank(smoothed)
  end,
})

---@param length integer
---@param segments integer
---@return integer[]
local function equal_segments(length, segments)
  local ends, size = {}, (length + segments - 1) // segments
  for segment = 1, segments do
    ends[segment] = math.min(segment * size, length)
  end
  return ends
end

-- ProbFuse: the precision of the k-th of the list's equal `segments`, over k.
define("probfuse", {
  params = { segments = { "integer", min = 1, max = 100000, default = 25 } },
  learn = function(topics, p)
    local precisions = segment_precisions(topics, function(length)
      return equal_segments(length, p.segments)
    end)
    return tables.map(precisions, function(precision, segment)
      return precision / segment
    end)
  end,
  score = function(source, values)
    return source:by_rank(by_segment(values, equal_segments(#source, #values)))
  end,
})

local GROWING_SEGMENTS = { 5, 15, 35, 75, 155, 315, 635, 1275, 2555, 5115 } -- 10 * 2^(k-1) - 5

-- SegFuse: the precision of the rank's segment, times one plus the normalised score.
define("segfuse", {
  learn = function(topics)
    return segment_precisions(topics, function()
      return GROWING_SEGMENTS
    end)
  end,
  score = function(source, precisions)
    return source:by_rank(by_segment(precisions, GROWING_SEGMENTS)) * (source + 1)
  end,
})

local BAYES_SEGMENTS, RARE = { 5, 10, 15, 20, 30, 100, 200, 500, 1000 }, 0.001
local UNLISTED = math.log(RARE / (1 - RARE))

-- BayesFuse: the log odds of relevance in the rank's segment. An unlisted item's chance is 0.001.
define("bayesfuse", {
  learn = function(topics)
    local precisions = segment_precisions(topics, function()
      return BAYES_SEGMENTS
    end)
    return tables.map(precisions, function(precision)
      local chance = precision > 0 and precision or RARE
      return math.log(chance / (chance < 1 - 1e-12 and 1 - chance or RARE))
    end)
  end,
  score = function(source, log_odds)
    local listed = source:top(BAYES_SEGMENTS[#BAYES_SEGMENTS])
    return scores.sum {
      listed:by_rank(by_segment(log_odds, BAYES_SEGMENTS)) - UNLISTED,
      source:present() * 0,
    }
  end,
  combine = function(parts)
    return scores.sum(parts) + #parts * UNLISTED
  end,
})

return rules
