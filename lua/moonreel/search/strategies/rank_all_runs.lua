-- SVM-Rank over the channels and the four other fusions (MediaMill's Frodo).
local automatic = require("moonreel.search.automatic")
local fusion = require("moonreel.search.fusion")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local weights = require("moonreel.search.weights")

local OPTIONS = { cost = { "number", default = 100, min = 1e-6, max = 1e6 } }
local INNER_FOLDS = 3

local PARTS = {}
for name in ("weighted_sum learned_rank query_classes predictive_rerank"):gmatch("%S+") do
  PARTS[name] = fusion.parts[require("moonreel.search.strategies." .. name)]
end

local function learn_fusions(all, context)
  local models = {}
  for name, part in pairs(PARTS) do
    models[name] = part.learn(all, options.check(name, {}, part.rules), context)
  end
  return models
end

local function with_fusions(answers, models)
  local sources = tables.merge(answers.sources)
  for name, part in pairs(PARTS) do
    local params = tables.merge(options.check(name, {}, part.rules), { model = models[name] })
    sources[name] = automatic.scaled(part.fuse(answers, params))
  end
  return tables.merge(answers, { sources = sources })
end

local function fuse(answers, params)
  if #tables.keys(answers.sources) == 1 then return fusion.sum(answers.sources, {}) end
  return fusion.sum(with_fusions(answers, params.model.fusions).sources, params.model.weights)
end

-- A fusion flatters itself on its own training topics, so each topic's runs come from the others.
local function learn(all, params, context)
  local extended = {}
  for fold = 1, math.min(INNER_FOLDS, #all) do
    local others = {}
    for index, answers in ipairs(all) do
      others[#others + 1] = (index - fold) % INNER_FOLDS ~= 0 and answers or nil
    end
    local models = learn_fusions(others, context)
    for index = fold, #all, INNER_FOLDS do
      extended[index] = with_fusions(all[index], models)
    end
  end
  return {
    fusions = learn_fusions(all, context),
    weights = weights.by_svmrank(extended, params.cost, {}),
  }
end

---Fuses the channels and the other fusions' runs, with weights from SVM-Rank.
return fusion.strategy("rank_all_runs", OPTIONS, fuse, learn)
