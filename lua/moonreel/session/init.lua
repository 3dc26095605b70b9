-- mr.session: opening sessions, and the methods that other files of this folder implement.
---@class moonreel.Session
local Session = require("moonreel.session.class")
local actions = require("moonreel.session.actions")
local errors = require("moonreel.util.errors")
local features = require("moonreel.session.features")
local feedback = require("moonreel.session.feedback")
local journal = require("moonreel.session.journal")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local threads = require("moonreel.session.threads")

local PAGE = { count = 20 }

---Runs a text as the search box does, and returns the first page of the query thread.
---@param text string
---@return moonreel.Window
function Session:search(text)
  local note = self:act({ type = "search", text = text }).note
  if note then log.note("%s", note) end
  return self:thread("query", PAGE)
end

---Marks one shot or several.
---@param shots string|string[]
---@param as? "relevant"|"irrelevant"|"none" Default "relevant".
function Session:mark(shots, as)
  self:act { type = "mark", shots = shots, as = as }
end

---Runs a round of feedback, and returns the first page of its thread.
---@return moonreel.Window
function Session:feedback()
  self:act { type = "feedback" }
  return self:thread("feedback", PAGE)
end

---What is known of one shot: its mark, tags, concepts, speech and groups, and why it ranks there.
---@param id string
---@param thread? "query"|"feedback" Whose score is explained (default "query").
---@return table
function Session:about(id, thread)
  self:refresh()
  return require("moonreel.session.about")(self, id, thread)
end

---Concepts, tags and spoken words that complete the last word of a text. Each `text` replaces it.
---@param typed string
---@return {text: string, kind: "concept"|"word"|"tag"}[]
function Session:suggest(typed)
  self:refresh()
  return require("moonreel.session.suggest")(self, typed)
end

---The significant concepts and words, and the largest clusters and videos, of a thread's head.
---@param thread? string Default "query".
---@param depth? integer How many shots are read (default 100).
---@return {concepts: table[], words: table[], clusters: table[], videos: table[]}
function Session:facets(thread, depth)
  return require("moonreel.session.facets")(self, thread, depth)
end

---The marks as the text of a run or of qrels, or the log as JSON lines.
---@param opts? moonreel.SessionExportOptions
---@return string
function Session:export(opts)
  self:refresh()
  return require("moonreel.session.export").text(self, opts)
end

---The shots marked relevant, followed by the best of feedback, as Scores that count down to 1.
---@param fill? integer The length to fill up to (default 0: the marked shots alone).
---@return moonreel.Scores
function Session:results(fill)
  self:refresh()
  return require("moonreel.session.export").results(self, fill)
end

---Trains a detector on the marks, and stores it in the collection like any other concept.
---@param name string
---@param opts? moonreel.SessionDetectorOptions
---@return {name: string, positives: integer, negatives: integer, ap: number?}
function Session:make_detector(name, opts)
  self:refresh()
  return require("moonreel.session.detector")(self, name, opts)
end

---Which thread found which shots, and when. It prints as a table.
---@return moonreel.SessionSummary
function Session:summary()
  return require("moonreel.session.summary")(self:refresh())
end

---Builds now what the first use of each thread and filter would, so that no key press waits for it.
function Session:prepare()
  local c = self.collection
  if #c == 0 then return end
  local id = c:items():id(1)
  for _, thread in ipairs(threads.all(self)) do
    if thread.anchored and not self.own_threads[thread.name] then thread.list(self, id) end
  end
  if features.by_strength(c)[1] then require("moonreel.session.clusters").prepare(c) end
  self:about(id)
end

local session = {}

---Opens this session in a browser. What is done there shows here, and the other way round.
---@param opts? moonreel.BrowseOptions
---@return moonreel.Server
function Session:browse(opts)
  return require("moonreel.web.server")(self, opts)
end

---@class moonreel.SessionOptions
---@field name? string Default "default".
---@field saved? boolean With false, the session starts empty and lives in memory.
---@field strategies? table<string, function> The user's own, which a search may name.
---@field threads? table<string, fun(c: moonreel.Collection, id: string, s: moonreel.Session): moonreel.Scores|string[]>
---@field feedback? "svm"|"nearest"|moonreel.FeedbackRule Default "svm".

local OPTIONS = {
  name = { "string", default = "default" },
  saved = { "boolean", default = true },
  strategies = { "table", default = {} },
  threads = { "table", default = {} },
  feedback = { "string|function", default = "svm" },
}

---@param c any
local function check_collection(c)
  if getmetatable(c) ~= require("moonreel.collection") then
    errors.fail("session: expected a collection, got a %s", type(c))
  end
end

---@param what string
---@param given table
---@return table<string, function>
local function named_functions(what, given)
  for name, value in pairs(given) do
    local callable = type(value) == "function" or (getmetatable(value) or {}).__call
    if type(name) ~= "string" or not callable then
      errors.fail("session: %s must be a table of functions by name", what)
    end
  end
  return tables.merge(given)
end

---Starts a session, or resumes the saved one of that name.
---@param c moonreel.Collection
---@param opts? moonreel.SessionOptions
---@return moonreel.Session
function session.open(c, opts)
  check_collection(c)
  local checked = options.check("session", opts, OPTIONS)
  actions.check_name("a session's name", checked.name)
  for _, name in ipairs(threads.RESERVED) do
    if checked.threads[name] then errors.fail("session: there is a thread '%s' already", name) end
  end
  return Session.new({
    collection = c,
    name = checked.name,
    strategies = named_functions("strategies", checked.strategies),
    own_threads = named_functions("threads", checked.threads),
    rule = feedback.rule(checked.feedback),
  }, checked.saved and journal.saved(c, checked.name) or journal.in_memory())
end

---The names of a collection's saved sessions.
---@param c moonreel.Collection
---@return string[]
function session.list(c)
  check_collection(c)
  return journal.names(c)
end

---Deletes a saved session for good.
---@param c moonreel.Collection
---@param name string
function session.remove(c, name)
  errors.lookup("session", name, tables.invert(session.list(c)))
  journal.remove(c, name)
end

---A collection's visual clusters, the largest first, each labelled by its concepts and words.
---@param c moonreel.Collection
---@return {value: string, label: string, size: integer}[]
function session.clusters(c)
  check_collection(c)
  return require("moonreel.session.clusters").all(c)
end

---Compares feedback rules with a user who marks what the qrels call relevant.
---@param opts moonreel.SimulationOptions
---@return moonreel.Simulation
function session.simulate(opts)
  return require("moonreel.session.simulate")(opts)
end

---The built-in feedback rules, by name.
session.rules = feedback.rules

return session
