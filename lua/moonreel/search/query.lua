-- What a strategy is asked: a topic, or just its text.
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

---A topic, all of whose fields are optional.
---@class moonreel.QueryFields
---@field id? string
---@field text? string
---@field texts? table<string, string> The text in other languages.
---@field concepts? string[] Concepts that are wanted whatever the text says.
---@field examples? moonreel.Example[]

---@alias moonreel.Query moonreel.QueryFields|moonreel.Topic

local query = {}

local FIELDS = {
  text = { "string", default = "" },
  texts = { "table", default = {} },
  concepts = { "string|table", default = {} },
  examples = { "string|table|userdata", default = {} },
}

---@param value any
---@return any[]
local function as_list(value)
  return type(value) == "table" and not (value.id or value.file) and value or { value }
end

---A topic with every field, and without TRECVID's opening "Find shots of".
---@param given string|moonreel.Query
---@return {id: string?, text: string, texts: table, concepts: string[], examples: any[]}
function query.complete(given)
  options.value("search", "the topic", given, { "string|table", required = true })
  local topic = type(given) == "string" and { text = given } or tables.merge(given --[[@as table]])
  -- A topic from a file may carry more, but a bare table's other fields are misspellings.
  if not topic.id then options.check("search", topic, FIELDS) end
  for name, rule in pairs(FIELDS) do
    topic[name] = options.value("search", name, topic[name], rule)
  end
  topic.text = topic.text:gsub("^%s*[Ff]ind%s+shots%s+%l+%s+", "")
  topic.concepts, topic.examples = as_list(topic.concepts), as_list(topic.examples)
  return topic
end

---A strategy's parameters, without the mark that tuning leaves on them.
---@param params? table
---@return table
function query.own(params)
  local own = tables.merge(options.value("search", "the parameters", params, { "table" }))
  own.trained = nil
  return own
end

---The answer of a strategy that has none.
---@param c moonreel.Collection
---@return moonreel.Scores
function query.nothing(c)
  return scores.sparse(c:items(), {}, {})
end

return query
