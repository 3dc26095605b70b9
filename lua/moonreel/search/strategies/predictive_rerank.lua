-- Predicts the best channel for a topic, and reranks its head by the others (MediaMill's Gandalf).
local fusion = require("moonreel.search.fusion")
local native = require("moonreel.native.text")
local ranker = require("moonreel.learn.ranker")
local tables = require("moonreel.util.tables")
local topic_class = require("moonreel.search.topic_class")
local training = require("moonreel.fusion.training")

local OPTIONS = {
  head = { "integer", default = 1000, min = 1 },
  cost = { "number", default = 100, min = 1e-6, max = 1e6 },
}
local MOST_OTHER_CHANNELS = 3
local INFLUENCES, TIE = { 0.5, 0.25, 1, 0.1, 0 }, 1e-9 -- of each other channel; the first wins ties

local function mean_of_best(source, count)
  return source:top(count):total() / math.min(#source, count)
end

-- What the topic and a channel's results say about how well it will do. Features are named by
-- channel, so each has weights of its own.
local function describe(answers, name)
  local own, agreement = answers.sources[name], 0
  local head = own:top(20):present()
  for other, source in pairs(answers.sources) do
    if other ~= name then agreement = agreement + #(head * source:top(20)) end
  end
  return {
    [name .. " bias"] = 1,
    [name .. " for " .. topic_class(answers.topic)] = 1,
    [name .. " words"] = math.min(#native.words(answers.topic.text), 20) / 20,
    [name .. " examples"] = math.min(#answers.topic.examples, 20) / 20,
    [name .. " head"] = mean_of_best(own, 10),
    [name .. " fall"] = mean_of_best(own, 10) - mean_of_best(own, 100),
    [name .. " agreement"] = agreement / (#head * MOST_OTHER_CHANNELS),
  }
end

local known_features = setmetatable({}, { __mode = "k" })

local function features_of(answers, name)
  known_features[answers] = known_features[answers] or {}
  local known = known_features[answers]
  known[name] = known[name] or describe(answers, name)
  return known[name]
end

local function predict(answers, weights)
  local best, highest = nil, -math.huge
  for _, name in ipairs(tables.keys(answers.sources)) do
    local features, promise = features_of(answers, name), 0
    for _, feature in ipairs(tables.keys(features)) do
      promise = promise + features[feature] * (weights[feature] or 0)
    end
    if promise > highest then
      best, highest = name, promise
    end
  end
  return best
end

-- Scores are not negative, so the head stays above the rest of the leading channel's list.
local function rerank(answers, leader, influence, head)
  local found = answers.sources[leader]
  local first = found:top(head):present():named()
  for _, name in ipairs(tables.keys(answers.sources)) do
    if name ~= leader then found = found + answers.sources[name] * first * influence end
  end
  return found
end

local function fuse(answers, params)
  local model = params.model
  return rerank(answers, predict(answers, model.weights), model.influence, params.head)
end

-- SVM-Rank learns to order the channels of a topic as the measure does.
local function learn_predictor(all, params, context)
  local described, grades, topics, columns, differ = {}, {}, {}, {}, false
  for topic, answers in ipairs(all) do
    for index, name in ipairs(tables.keys(answers.sources)) do
      local row = #described + 1
      described[row], topics[row] = features_of(answers, name), topic
      grades[row] = fusion.quality(answers.sources[name], answers, context)
      columns = tables.merge(columns, described[row])
      differ = differ or index > 1 and grades[row] ~= grades[row - 1]
    end
  end
  if not differ then return {} end
  local names, weights = tables.keys(columns), {}
  local rows = tables.map(described, function(features)
    return tables.map(names, function(name)
      return features[name] or 0
    end)
  end)
  local fitted = ranker.fit(rows, grades, topics, { cost = params.cost, scale = false })
  for index, name in ipairs(names) do
    weights[name] = fitted.weights[index]
  end
  return weights
end

local function learn(all, params, context)
  local model, totals = { weights = learn_predictor(all, params, context) }, {}
  for _, answers in ipairs(all) do
    local leader = predict(answers, model.weights)
    local known = training.memo(context, rerank, answers, leader, params.head)
    for index, influence in ipairs(INFLUENCES) do
      known[index] = known[index]
        or fusion.quality(rerank(answers, leader, influence, params.head), answers, context)
      totals[index] = (totals[index] or 0) + known[index]
    end
  end
  local best = 1
  for index, total in ipairs(totals) do
    if total > totals[best] + TIE then best = index end
  end
  model.influence = INFLUENCES[best]
  return model
end

---Takes the channel that is predicted to do best, and lets the others reorder its head.
return fusion.strategy("predictive_rerank", OPTIONS, fuse, learn)
