-- Runs: a ranking for each topic.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local qrels = require("moonreel.eval.qrels")
local tables = require("moonreel.util.tables")
local text = require("moonreel.eval.text")

---A system's answers to a set of topics.
---@class moonreel.Run
---@field name string
---@field topics string[] In order.
---@field scores table<string, moonreel.Scores> By topic.

local runs = {}

local DEFAULT_NAME, DEFAULT_DEPTH = "moonreel", 1000

---@class moonreel.ReadRunOptions
---@field repeats? "error"|"best"|"last" For a document listed twice: refuse (default), or which score stays.
---@field depth? integer A repeat below this rank is no error, and its best score stays.
---@field run? integer Which run, of an XML submission that holds several.

local READ_RULES = {
  repeats = { "string", choices = { "error", "best", "last" }, default = "error" },
  depth = { "integer", min = 0, default = math.maxinteger },
  run = { "integer", min = 1 },
}

---Reads a TREC run or a TRECVID submission in XML, plain or gzipped. As in trec_eval, scores
---decide the order, and the rank column is ignored.
---@param path string
---@param opts? moonreel.ReadRunOptions
---@return moonreel.Run
function runs.read(path, opts)
  local checked, lines = options.check("read_run", opts, READ_RULES), text.read("read_run", path)
  if text.is_xml(lines) then
    lines = require("moonreel.eval.submission").to_trec(lines, path, checked.run)
  end
  local run, repeated = native.parse_run(lines, path, checked.repeats == "last")
  if #run.topics == 0 then errors.fail("%s: holds no results", path) end
  if repeated and repeated.rank <= checked.depth then
    local problem = ("%s:%d: topic %s lists %s twice"):format(
      path,
      repeated.line,
      repeated.topic,
      repeated.id
    )
    if checked.repeats == "error" then errors.fail("%s; remove one of the two", problem) end
    log.warn("%s; a repeated document keeps its %s score", problem, checked.repeats)
  end
  return run
end

---A run from a file, or from a table that gives each topic its Scores, or its scores by id.
---@param source string|moonreel.Run|table<string, moonreel.Scores|table<string, number>>
---@return moonreel.Run
function runs.from(source)
  options.value("run", "the source", source, { "string|table", required = true })
  if type(source) == "string" then return runs.read(source) end
  local whole = type(source.scores) == "table" and (source.topics or source.name) and source or {}
  local scores = {}
  options.expect("run", "topics", whole.topics, "table|nil")
  options.expect("run", "the name", whole.name, "string|nil")
  for topic, answer in pairs(whole.scores or source) do
    options.expect("run", "the answer to topic " .. tostring(topic), answer, "Scores|table")
    scores[text.topic_id(topic)] = type(answer) == "table"
        and require("moonreel.scores").from_table(answer --[[@as table]])
      or answer
  end
  local topics = tables.filter(
    tables.map(whole.topics or tables.keys(scores), text.topic_id),
    function(topic)
      return scores[topic]
    end
  )
  return { name = whole.name or DEFAULT_NAME, topics = topics, scores = scores }
end

---The run under the topic ids of the qrels, where TRECVID numbers the two differently.
---@param run moonreel.Run
---@param judged moonreel.Qrels
---@return moonreel.Run
function runs.renamed(run, judged)
  local judged_as = qrels.trecvid_ids(judged, run.topics)
  local renamed = { name = run.name, topics = {}, scores = {} }
  for index, topic in ipairs(run.topics) do
    renamed.topics[index] = judged_as[topic] or topic
    renamed.scores[renamed.topics[index]] = run.scores[topic]
  end
  return renamed
end

---@class moonreel.WriteRunOptions
---@field depth? integer Most results for a topic (default 1000).
---@field name? string The tag, in place of the run's name.
---@field format? "trec"|"xml" The default is `trec`, unless the file's name ends in `.xml`.
---@field scores? "exact"|"rank" `rank` counts down to 1, so a reader of 32-bit floats keeps the order.
---@field task? "adhoc"|"search"|"concepts" The kind of XML submission (default `adhoc`).
---@field attributes? table<string, string|number> Of the run, in XML.

local WRITE_RULES = {
  depth = { "integer", min = 0 },
  name = { "string" },
  format = { "string", choices = { "trec", "xml" }, default = "trec" },
  scores = { "string", choices = { "exact", "rank" }, default = "exact" },
  task = { "string", choices = { "adhoc", "search", "concepts" }, default = "adhoc" },
  attributes = { "table" },
}

---A run as the text of a TREC run or of a TRECVID submission, in the order that is evaluated.
---@param source moonreel.Run|table Anything that `mr.eval.run` takes.
---@param opts? moonreel.WriteRunOptions
---@return string
function runs.format(source, opts)
  local run, checked = runs.from(source), options.check("write_run", opts, WRITE_RULES)
  local cut = not checked.depth
    and tables.filter(run.topics, function(topic)
      return #run.scores[topic] > DEFAULT_DEPTH
    end)[1]
  if cut then
    log.note("writing the best %d results of a topic; set depth for more", DEFAULT_DEPTH)
  end
  checked.depth = checked.depth or DEFAULT_DEPTH
  checked.name = (checked.name or run.name):gsub("[\0- ]", "_"):gsub("^$", DEFAULT_NAME)
  if checked.format == "xml" then
    return require("moonreel.eval.submission").format(run, checked)
  end
  return table.concat(tables.map(run.topics, function(topic)
    local id, by_rank = text.field("topic", topic), checked.scores == "rank"
    return native.format_results(run.scores[topic], id, checked.name, checked.depth, by_rank)
  end))
end

---Writes a run in TREC format, or as a TRECVID submission if the name ends in `.xml`. A final
---`.gz` compresses it. Scores keep every digit.
---@param path string
---@param run moonreel.Run|table Anything that `mr.eval.run` takes.
---@param opts? moonreel.WriteRunOptions
function runs.write(path, run, opts)
  options.expect("write_run", "the path", path, "path")
  options.check("write_run", opts, WRITE_RULES)
  local by_name = { format = files.extension(path) == "xml" and "xml" or "trec" }
  files.write(path, runs.format(run, tables.merge(by_name, opts)))
end

return runs
