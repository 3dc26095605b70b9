-- Weighted CombSUM with weights for each class of topic (MediaMill's Aragorn).
local fusion = require("moonreel.search.fusion")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local topic_class = require("moonreel.search.topic_class")
local weights = require("moonreel.search.weights")

local OPTIONS = {
  classify = { "function", default = topic_class },
  -- All topics together count as this many of the class, so that one topic cannot decide it.
  smoothing = { "number", default = 3, min = 0 },
}

local function class_of(answers, params)
  local class = params.classify(answers.topic)
  return options.value("query_classes", "a class", class, { "string", required = true })
end

local function fuse(answers, params)
  local own = params.model.classes[class_of(answers, params)]
  return fusion.sum(answers.sources, own or params.model.weights)
end

local function learn(all, params, context)
  local model = { weights = weights.by_search(all, context), classes = {} }
  local classes = tables.map(all, function(answers)
    return class_of(answers, params)
  end)
  for class in pairs(tables.invert(classes)) do
    local importance = tables.map(classes, function(other)
      return (other == class and 1 or 0) + params.smoothing / #all
    end)
    model.classes[class] = weights.by_search(all, context, importance)
  end
  return model
end

---Fuses the channels with the weights that did best on training topics of the same class.
return fusion.strategy("query_classes", OPTIONS, fuse, learn)
