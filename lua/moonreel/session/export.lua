-- A session's marks as a run or as qrels, and its log as JSON.
local errors = require("moonreel.util.errors")
local feedback = require("moonreel.session.feedback")
local lists = require("moonreel.session.lists")
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local text = require("moonreel.eval.text")
local threads = require("moonreel.session.threads")

local export = {}

---@class moonreel.SessionExportOptions
---@field format? "run"|"qrels"|"log" Default "run".
---@field topic? string|integer Default: the session's name.
---@field fill? integer Fills a run up to this length from feedback (default 0).
---@field passed? boolean Qrels also call irrelevant what was seen and not marked.

local OPTIONS = {
  format = { "string", default = "run", choices = { "run", "qrels", "log" } },
  topic = { "string|integer" },
  fill = { "integer", default = 0, min = 0, max = 1000000 },
  passed = { "boolean" },
}

---Feedback learns from the marks as they are now. With nothing to learn from, the query fills in.
---@param s moonreel.Session
---@param round moonreel.Round
---@return moonreel.Found?
local function filler(s, round)
  local can_learn = threads.has(s, "feedback") and feedback.evidence(s, round).positives[1]
  return can_learn and threads.learnt(s, round) or threads.found(s, "query")
end

---@param s moonreel.Session
---@param fill? integer
---@return moonreel.Scores
function export.results(s, fill)
  local c, round = s.collection, s.now:next_round()
  local ids = lists.present(c, round.relevant)
  local lacking = options.value("results", "fill", fill, OPTIONS.fill) - #ids
  local found = lacking > 0 and filler(s, round)
  if found then
    local rest = lists.ranked(found.scores, tables.keys(s.now.marks))
    tables.extend(ids, tables.pluck(rest.read(1, lacking), "id"))
  end
  local countdown = tables.map(ids, function(_, place)
    return #ids - place + 1
  end)
  return scores.sparse(c:items(), lists.positions(c, ids), countdown):named("session")
end

local FORMATS = {}

function FORMATS.run(s, topic, opts)
  local results = export.results(s, opts.fill)
  if #results == 0 then errors.fail("export: no shot is marked relevant, so the run is empty") end
  local run = { name = "moonreel", topics = { topic }, scores = { [topic] = results } }
  return require("moonreel.eval.runs").format(run, { depth = #results })
end

-- A judgement stays true when its shot leaves the collection, so it is kept.
function FORMATS.qrels(s, topic, opts)
  local grades = {}
  for _, id in ipairs(opts.passed and s.now.seen or {}) do
    grades[id] = 0
  end
  for id, mark in pairs(s.now.marks) do
    grades[id] = mark.as == "relevant" and 1 or 0
  end
  if not next(grades) then errors.fail("export: no shot is marked, so there are no judgements") end
  local by_topic = { [topic] = grades }
  return require("moonreel.eval.qrels").format(by_topic)
end

function FORMATS.log(s)
  local json = require("dkjson")
  local order = { keyorder = { "time", "action", "outcome", "type" } }
  return table.concat(tables.map(s.now.log, function(entry)
    return json.encode(entry, order) .. "\n"
  end))
end

---@param s moonreel.Session
---@param opts? moonreel.SessionExportOptions
---@return string
function export.text(s, opts)
  local checked = options.check("export", opts, OPTIONS)
  return FORMATS[checked.format](
    s,
    text.topic_id(checked.topic or (s.name:gsub("%s", "_"))),
    checked
  )
end

return export
