-- Weighted CombSUM of the channels, with one set of weights for all topics (MediaMill's Gimli).
local fusion = require("moonreel.search.fusion")
local weights = require("moonreel.search.weights")

local function fuse(answers, params)
  return fusion.sum(answers.sources, params.model.weights)
end

local function learn(all, _, context)
  return { weights = weights.by_search(all, context) }
end

---Fuses the channels with the weights that did best on the training topics.
return fusion.strategy("weighted_sum", {}, fuse, learn)
