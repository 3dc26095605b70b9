-- BM25 over what is said in and around each shot, in every language (MediaMill's Pippin).
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local speech = require("moonreel.text.speech")
local tables = require("moonreel.util.tables")

---Ranks shots by the topic's words in their transcripts.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.TranscriptOptions
---@return moonreel.Scores
local function transcripts(c, topic, params)
  options.expect("transcripts", "the collection", c, "Collection")
  topic = query.complete(topic)
  if not next(speech.indexes(c)) then return query.nothing(c) end
  return c:transcript(topic.text, tables.merge({ texts = topic.texts }, query.own(params)))
end

return transcripts
