-- The sources of evidence that a search fuses. A new one is a new entry in this list.
local concept_scores = require("moonreel.search.concept_scores")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local selection = require("moonreel.search.selection")
local tables = require("moonreel.util.tables")
local texts = require("moonreel.models.texts")

---@class moonreel.SearchChannel
---@field name string
---@field weight number Its share when nothing has been trained.
---@field optional? boolean Training gives it a weight only where it answers.
---@field search moonreel.AskChannel

---Gives scores and what they rest on; or nil, and what would make the channel answer.
---@alias moonreel.AskChannel fun(c: moonreel.Collection, topic: table, params?: table): moonreel.Scores?, string?

---@param c moonreel.Collection
---@param text string
---@return string
local function not_said(c, text)
  local nearest = tables.pluck(c:text_index():corrections(text), "nearest")
  local hint = #nearest > 0 and ("; did you mean '%s'?"):format(table.concat(nearest, " ")) or ""
  return "no transcript has these words" .. hint
end

---@type moonreel.SearchChannel[]
return {
  {
    name = "transcripts",
    weight = 0.3,
    search = function(c, topic, params)
      if not topic.text:find("%S") and not next(topic.texts) then return nil end
      if not next(require("moonreel.text.speech").indexes(c)) then
        local advice = "there are none; put subtitles beside the videos and index again, or run: "
        return nil, advice .. ("moonreel import %s transcripts FILE..."):format(c.path)
      end
      local found = require("moonreel.search.strategies.transcripts")(c, topic, params)
      if #found == 0 then return nil, not_said(c, topic.text) end
      return found
    end,
  },
  {
    name = "detectors",
    weight = 0.4,
    search = function(c, topic, params)
      local selected = selection.select(c, topic, params)
      if #selected > 0 then
        local reasons = tables.map(selected, function(concept)
          return ("%s: %s"):format(concept.name, concept.why)
        end)
        return selection.combine(c, selected), table.concat(reasons, "; ")
      elseif #concept_scores.names(c) == 0 then
        return nil, ("there are none; run: moonreel learn %s LABELS.csv"):format(c.path)
      end
      return nil, ("the text names no concept; to list them, run: moonreel info %s"):format(c.path)
    end,
  },
  {
    name = "examples",
    weight = 0.3,
    search = function(c, topic, params)
      local usable, problem = require("moonreel.search.features").can_answer(c, topic, params)
      if not usable then return nil, problem end
      return require("moonreel.search.strategies.examples")(c, topic, params)
    end,
  },
  {
    name = "embedding",
    weight = 0.4,
    optional = true,
    search = function(c, topic, params)
      if not topic.text:find("%S") then return nil end
      local feature, embed, problem =
        texts.find(c, options.check("embedding", params, texts.OPTIONS))
      if feature and not embed then
        log.warn("searching without '%s': %s", feature.name, problem)
      end
      if not (feature and embed) then return nil, problem end
      -- Unrelated pictures have cosines well above 0, so the least alike stands for "no evidence".
      return require("moonreel.search.strategies.embedding")(c, topic, params):minmax(),
        feature.name
    end,
  },
}
