-- Relevance judgements.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local text = require("moonreel.eval.text")

---The judgements of a set of topics.
---@class moonreel.Qrels
---@field topics string[] In byte order.
---@field judgements table<string, moonreel.Judgements> By topic.
---@field stratified boolean Whether they name sampling strata, in a fifth column.

local qrels = {}

---Reads judgements of four columns, or five with a stratum, from a plain or gzipped file.
---@param path string
---@return moonreel.Qrels
function qrels.read(path)
  local judgements, stratified = native.parse_qrels(text.read("read_qrels", path), path)
  if not next(judgements) then errors.fail("%s: holds no judgements", path) end
  return { topics = tables.keys(judgements), judgements = judgements, stratified = stratified }
end

---One topic's judgements from a table of grades by id. A negative grade means pooled, not judged.
---@param grades table<string, integer>|moonreel.Judgements
---@return moonreel.Judgements
function qrels.judgements(grades)
  if getmetatable(grades) == "moonreel.Judgements" then
    return grades --[[@as any]]
  end
  return native.judgements(
    options.value("judgements", "the grades", grades, { "table", required = true })
  )
end

---Qrels from a file, or from a table of each topic's grades by id.
---@param source string|moonreel.Qrels|table<string, table<string, integer>>
---@return moonreel.Qrels
function qrels.from(source)
  options.value("qrels", "the source", source, { "string|table", required = true })
  if type(source) == "string" then return qrels.read(source) end
  if source.topics and source.judgements then
    options.expect("qrels", "judgements", source.judgements, "table")
    for _, topic in ipairs(options.expect("qrels", "topics", source.topics, "string[]")) do
      options.expect("qrels", "topic " .. topic, source.judgements[topic], "Judgements")
    end
    return source
  end
  local judgements = {}
  for topic, grades in pairs(source) do
    judgements[text.topic_id(topic)] = qrels.judgements(grades --[[@as table]])
  end
  return { topics = tables.keys(judgements), judgements = judgements, stratified = false }
end

---Judgements as text in TREC format. Strata are numbered from 1.
---@param source moonreel.Qrels|table Anything that `mr.eval.qrels` takes.
---@return string
function qrels.format(source)
  local given, lines = qrels.from(source), {}
  for _, topic in ipairs(given.topics) do
    local judgements, start = given.judgements[topic], text.field("topic", topic) .. " 0 "
    local ids = judgements:ids()
    table.sort(ids)
    for _, id in ipairs(ids) do
      local grade, stratum = judgements:get(id)
      local columns = given.stratified and stratum .. " " .. grade or grade
      lines[#lines + 1] = start .. text.field("document", id) .. " " .. columns .. "\n"
    end
  end
  return table.concat(lines)
end

---Writes judgements in TREC format, gzipped if the name ends in `.gz`. Strata are numbered from 1.
---@param path string
---@param source moonreel.Qrels|table Anything that `mr.eval.qrels` takes.
function qrels.write(path, source)
  options.expect("write_qrels", "the path", path, "path")
  options.expect("write_qrels", "the path", path, "path")
  files.write(path, qrels.format(source))
end

local MOST_NAMED = 50

---Such as "topics 301, 302", for a message.
---@param topics string[]
---@return string
function qrels.name_topics(topics)
  local names = table.concat(topics, ", ", 1, math.min(#topics, MOST_NAMED))
  local more = #topics > MOST_NAMED and (" and %d more"):format(#topics - MOST_NAMED) or ""
  return (#topics == 1 and "topic " or "topics ") .. names .. more
end

---Raises if no topic is judged.
---@param judged moonreel.Qrels
---@param topics string[]
---@return string[] unanswered Judged, but not among the topics.
---@return string[] unjudged
function qrels.compare_topics(judged, topics)
  local present = tables.invert(topics)
  local unjudged = tables.filter(topics, function(topic)
    return not judged.judgements[topic]
  end)
  if #unjudged == #topics then
    errors.fail(
      "no topic is judged: the qrels have ids like '%s', the topics like '%s'",
      judged.topics[1] or "",
      topics[1] or ""
    )
  end
  return tables.filter(judged.topics, function(topic)
    return not present[topic]
  end), unjudged
end

---TRECVID calls one topic 661 or 0661 in topic files and submissions, and 1661 in its qrels.
---If no topic is judged under its own id, this gives the ids of the qrels by that rule.
---@param judged moonreel.Qrels
---@param topics string[]
---@return table<string, string> judged_as Empty if there is nothing to rename.
function qrels.trecvid_ids(judged, topics)
  local judged_as, taken, example = {}, {}, nil
  for _, topic in ipairs(topics) do
    if judged.judgements[topic] then return {} end
    local number = tonumber(topic:match("^0?(%d%d?%d?)$") or "")
    local id = number
      and (#topic == 4 and judged.judgements[tostring(number)] and number or 1000 + number)
    if id and judged.judgements[tostring(id)] and not taken[id] then
      judged_as[topic], taken[id], example = tostring(id), true, example or topic
    end
  end
  if example then
    log.note("topic ids follow TRECVID's rule: %s stands for %s", example, judged_as[example])
  end
  return judged_as
end

---The judgements under the ids of these topics, where TRECVID numbers the two differently
---(661 and 1661). Otherwise they are returned as they are.
---@param judged moonreel.Qrels
---@param topics string[]
---@return moonreel.Qrels
function qrels.match_topics(judged, topics)
  judged = qrels.from(judged)
  options.expect("match_topics", "the topics' ids", topics, "string[]")
  local judgements = tables.merge(judged.judgements)
  for topic, id in pairs(qrels.trecvid_ids(judged, topics)) do
    judgements[topic], judgements[id] = judgements[id], nil
  end
  return {
    topics = tables.keys(judgements),
    judgements = judgements,
    stratified = judged.stratified,
  }
end

return qrels
