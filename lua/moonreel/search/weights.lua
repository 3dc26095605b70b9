-- Two ways to learn the weights of a sum from judged topics.
local base = require("moonreel.native.base")
local channels = require("moonreel.search.channels")
local fusion = require("moonreel.search.fusion")
local native = require("moonreel.native.learn")
local ranker = require("moonreel.learn.ranker")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local weights = {}

local STEPS, LEAST, TIE = 10, 0.01, 1e-9

---The weights of a search that has not been trained.
---@return table<string, number>
function weights.fixed()
  local fixed = {}
  for _, channel in ipairs(channels) do
    fixed[channel.name] = channel.weight
  end
  return fixed
end

---Every way to share out 1 in tenths, the nearest to the fixed weights first, so that it wins ties.
---No weight is quite 0: a channel still orders what the others have not found.
---@param used moonreel.SearchChannel[]
---@return table<string, number>[]
local function grid(used)
  local points, distance = {}, {}
  local function share(index, left, point, far)
    local channel = used[index]
    for steps = index == #used and left or 0, left do
      local more = tables.merge(point, { [channel.name] = math.max(steps / STEPS, LEAST) })
      local further = far + (steps / STEPS - channel.weight) ^ 2
      if index < #used then
        share(index + 1, left - steps, more, further)
      else
        points[#points + 1], distance[more] = more, further + #points * TIE
      end
    end
  end
  share(1, STEPS, {}, 0)
  table.sort(points, function(a, b)
    return distance[a] < distance[b]
  end)
  return points
end

---The weights, in tenths, under which the sum measures best over the topics.
---@param all moonreel.Answers[]
---@param context moonreel.TrainingContext
---@param importance? number[] How much each topic counts (default 1).
---@return table<string, number>
function weights.by_search(all, context, importance)
  local used = tables.filter(channels, function(channel)
    return not channel.optional or next(tables.pluck(tables.pluck(all, "sources"), channel.name))
  end)
  local known = training.memo(context, grid, table.concat(tables.pluck(used, "name"), " "))
  known.points = known.points or grid(used)
  for _, answers in ipairs(all) do
    known[answers] = known[answers]
      or tables.map(known.points, function(point)
        return fusion.quality(fusion.sum(answers.sources, point), answers, context)
      end)
  end
  local best, highest = nil, -math.huge
  for index, point in ipairs(known.points) do
    local total = 0
    for topic, answers in ipairs(all) do
      total = total + known[answers][index] * (importance and importance[topic] or 1)
    end
    if total > highest + TIE then
      best, highest = point, total
    end
  end
  return tables.merge(best)
end

---A row for each pooled shot, with each source's score or 0, and whether it is relevant.
---@param answers moonreel.Answers
---@param names string[]
---@return moonreel.Matrix features
---@return integer[] grades
local function ranking_items(answers, names)
  local pool = scores.count(tables.map(tables.keys(answers.sources), function(name)
    return answers.sources[name]
  end)) * 0
  pool = answers.without and pool:without(answers.without) or pool
  local positions = pool:positions()
  local zeros = base.filled(positions:rows(), 1, 0)
  local columns = tables.map(names, function(name)
    local source = answers.sources[name]
    return source
        and native.merge({ source:column():take(positions):astype("f32"), zeros }, "first")
      or zeros
  end)
  return base.beside(columns),
    tables.map(answers.judgements:grades(pool), function(grade)
      return math.max(grade, 0)
    end)
end

---SVM-Rank's weights, with the sources' scores as the features of a shot. If no topic has both
---relevant and other shots there is nothing to learn, and the weights are the fixed ones.
---@param all moonreel.Answers[]
---@param cost number
---@param context moonreel.TrainingContext
---@return table<string, number>
function weights.by_svmrank(all, cost, context)
  local answering = {}
  for _, answers in ipairs(all) do
    answering = tables.merge(answering, answers.sources)
  end
  local names, features, grades, topics = tables.keys(answering), {}, {}, {}
  local known = training.memo(context, ranking_items, table.concat(names, " "))
  for topic, answers in ipairs(all) do
    known[answers] = known[answers] or { ranking_items(answers, names) }
    local rows, own = table.unpack(known[answers])
    if #tables.keys(tables.invert(own)) > 1 then
      features[#features + 1], topics[#topics + 1] = rows, base.filled(#own, 1, topic, "i32")
      tables.extend(grades, own)
    end
  end
  if #features == 0 then return weights.fixed() end
  local opts, learnt = { cost = cost, scale = false }, {}
  for index, weight in
    ipairs(ranker.fit(base.stack(features), grades, base.stack(topics), opts).weights)
  do
    learnt[names[index]] = weight
  end
  return learnt
end

return weights
