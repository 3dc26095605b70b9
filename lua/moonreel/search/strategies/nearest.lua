-- Nearest neighbours of a topic's examples, on any feature.
local features = require("moonreel.search.features")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")

---Ranks shots by their distance to the nearest of the topic's examples.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.LikeOptions
---@return moonreel.Scores
local function nearest(c, topic, params)
  options.expect("nearest", "the collection", c, "Collection")
  topic = query.complete(topic)
  if not features.can_answer(c, topic, query.own(params)) then return query.nothing(c) end
  return c:like(topic.examples, query.own(params))
end

return nearest
