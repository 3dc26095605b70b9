-- Free text against the shots' embeddings from a joint text-image model.
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local texts = require("moonreel.models.texts")

---Ranks shots by the cosine between the topic's text and the nearest of their frames.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.TextEmbeddingOptions
---@return moonreel.Scores
local function embedding(c, topic, params)
  options.expect("embedding", "the collection", c, "Collection")
  local text = query.complete(topic).text
  local checked = options.check("embedding", query.own(params), texts.OPTIONS)
  local feature, embed, problem = texts.find(c, checked)
  if feature and not embed then error(problem, 0) end
  if not feature then log.warn("%s", problem) end
  if not (feature and embed and text:find("%S")) then return query.nothing(c) end
  local rows, positions =
    tables.pluck(feature:segments(), "values"), tables.pluck(feature:segments(), "positions")
  local cosines =
    require("moonreel.native.models").best_cosines(rows, positions, embed { text }, #c)
  return scores.dense(c:items(), cosines):named(feature.name)
end

return embedding
