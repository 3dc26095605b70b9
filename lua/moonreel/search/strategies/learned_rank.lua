-- SVM-Rank over the channels' scores (MediaMill's Legolas).
local fusion = require("moonreel.search.fusion")
local weights = require("moonreel.search.weights")

local OPTIONS = { cost = { "number", default = 100, min = 1e-6, max = 1e6 } }

local function fuse(answers, params)
  return fusion.sum(answers.sources, params.model.weights)
end

local function learn(all, params, context)
  return { weights = weights.by_svmrank(all, params.cost, context) }
end

---Fuses the channels with the weights that put most relevant shots above the others.
return fusion.strategy("learned_rank", OPTIONS, fuse, learn)
