-- c:search: a fixed weighted sum of whichever channels answer.
local channels = require("moonreel.search.channels")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local query = require("moonreel.search.query")
local tables = require("moonreel.util.tables")

local automatic = {}

---@class moonreel.SearchOptions
---@field weights? table<string, number> By channel; 0 leaves one out.
---@field quiet? boolean Does not say which channels were used.
---@field transcripts? moonreel.TranscriptOptions
---@field detectors? moonreel.SelectionOptions
---@field examples? moonreel.ClassifyOptions
---@field embedding? moonreel.TextEmbeddingOptions

---@class moonreel.ChannelAnswer
---@field name string
---@field weight number
---@field scores? moonreel.Scores Nil if the channel has no answer.
---@field note? string What the scores rest on, or what would make the channel answer.

---Puts a channel's best score at 1. Zero stays where it means "no evidence".
---@param found moonreel.Scores
---@return moonreel.Scores
function automatic.scaled(found)
  return (found:range() or 0) < 0 and found:minmax() or found:maxnorm()
end

---@param opts? moonreel.SearchOptions
---@return table
local function check(opts)
  local rules, weights = { weights = { "table" }, quiet = { "boolean" } }, {}
  for _, channel in ipairs(channels) do
    rules[channel.name] = { "table" }
    weights[channel.name] = { "number", min = 0, max = 1e9 }
  end
  local checked = options.check("search", query.own(opts), rules)
  checked.weights = options.check("search: weights", checked.weights, weights)
  return checked
end

---@param answers moonreel.ChannelAnswer[]
---@return moonreel.ChannelAnswer[]
local function answering(answers)
  return tables.filter(answers, function(answer)
    return answer.scores
  end)
end

---A line for each channel that has no answer, with what would give it one.
---@param answers moonreel.ChannelAnswer[]
---@return string
function automatic.advice(answers)
  return table.concat(tables.map(answers, function(answer)
    return not answer.scores and answer.note and ("\n  %s: %s"):format(answer.name, answer.note)
      or ""
  end))
end

---Says which channels answered or, if none did, what to add.
---@param answers moonreel.ChannelAnswer[]
---@return string
function automatic.describe(answers)
  local used = tables.map(answering(answers), function(answer)
    return answer.note and ("%s (%s)"):format(answer.name, answer.note) or answer.name
  end)
  if #used > 0 then return "searched " .. table.concat(used, ", ") end
  return "no channel can answer this" .. automatic.advice(answers)
end

---Ranks shots by the weighted sum of the channels that answer, and says what each did.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param opts? moonreel.SearchOptions
---@return moonreel.Scores
---@return moonreel.ChannelAnswer[]
function automatic.search(c, topic, opts)
  local asked, checked, answers = query.complete(topic), check(opts), {}
  if #c == 0 then errors.fail("%s has no shots yet; add some with: moonreel index", c.path) end
  local has_words = asked.text:find("%S") or next(asked.texts) or #asked.concepts > 0
  -- Examples alone ask for look-alikes, not for more of the same concept.
  if not has_words then checked.weights.detectors = checked.weights.detectors or 0 end
  for _, channel in ipairs(channels) do
    local answer = { name = channel.name, weight = checked.weights[channel.name] or channel.weight }
    if answer.weight > 0 then
      answer.scores, answer.note = channel.search(c, asked, checked[channel.name])
      answers[#answers + 1] = answer
    end
  end
  local used, total, sum = answering(answers), 0, nil
  if not checked.quiet then
    (#used > 0 and log.note or log.warn)("%s", automatic.describe(answers))
  end
  if #used <= 1 then return used[1] and used[1].scores or query.nothing(c), answers end
  for _, answer in ipairs(used) do
    total = total + answer.weight
  end
  for _, answer in ipairs(used) do
    local share = automatic.scaled(answer.scores) * (answer.weight / total)
    sum = sum and sum + share or share
  end
  return sum, answers
end

return automatic
