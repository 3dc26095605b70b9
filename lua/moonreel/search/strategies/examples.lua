-- An SVM that tells a topic's examples from random shots (MediaMill's Merry).
local classify = require("moonreel.search.classify")
local features = require("moonreel.search.features")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local shared = require("moonreel.util.shared")

---Ranks shots by an SVM that is trained on the topic's examples.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.ClassifyOptions
---@return moonreel.Scores
local function examples(c, topic, params)
  options.expect("examples", "the collection", c, "Collection")
  topic = query.complete(topic)
  if not features.can_answer(c, topic, query.own(params)) then return query.nothing(c) end
  return shared.call(classify, c, topic.examples, nil, query.own(params))
end

return examples
