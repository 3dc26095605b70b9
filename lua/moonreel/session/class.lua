-- The Session type. Its state only ever changes by reading its log, so what is on screen, what is
-- saved and what a replay gives cannot differ.
local Cache = require("moonreel.session.cache")
local State = require("moonreel.session.state")
local actions = require("moonreel.session.actions")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local journal = require("moonreel.session.journal")
local lists = require("moonreel.session.lists")
local options = require("moonreel.util.options")
local query = require("moonreel.session.query")
local tables = require("moonreel.util.tables")
local threads = require("moonreel.session.threads")

---One interactive search: its query, marks, tags, threads and log.
---@class moonreel.Session
---@field collection moonreel.Collection
---@field name string
---@field strategies table<string, function> The user's own.
---@field own_threads table<string, function>
---@field rule moonreel.FeedbackRule
---@field now moonreel.SessionState
---@field cache moonreel.SessionCache
---@field package journal moonreel.Journal
local Session = {}
Session.__index = Session

---@param value any
---@return any
local function copy(value)
  return value and bundle.unpack(bundle.pack(value))
end

---Reads what another process has added to the log. Every other method does so first.
---@return moonreel.SessionState
function Session:refresh()
  base.uninterrupted(function()
    for _, entry in ipairs(self.journal.unread()) do
      self.now:apply(entry)
    end
  end)
  return self.now
end

---@param settings table `collection`, `name`, `strategies`, `own_threads` and `rule`.
---@param log moonreel.Journal
---@return moonreel.Session
function Session.new(settings, log)
  local fresh = { journal = log, now = State.new(), cache = Cache.new(settings.collection) }
  local s = setmetatable(tables.merge(settings, fresh), Session)
  s:refresh()
  return s
end

function Session:__tostring()
  local now = self:refresh()
  local about = "Session %s: %d relevant, %d irrelevant, %d seen, %s"
  local counts, steps = now.counts, format.count(#now.log, "action")
  return about:format(self.name, counts.relevant, counts.irrelevant, #now.seen, steps)
end

---Does one action, and saves it. One that is refused, or changes nothing, is not logged.
---@param given moonreel.Action
---@return {changed: boolean, total: integer?, first: string?, note: string?}
function Session:act(given)
  self:refresh()
  local action, outcome = actions.prepare(self, given)
  if not action then return { changed = false } end
  self.journal.append { time = journal.now(), action = action, outcome = outcome }
  self:refresh()
  outcome = outcome or {}
  return { changed = true, total = outcome.total, first = outcome.first, note = outcome.note }
end

---Where the session stands, as plain data.
---@return table
function Session:state()
  local now = self:refresh()
  local strategies = tables.merge(tables.invert(query.STRATEGIES), self.strategies)
  strategies.default = nil
  local asked = copy(now.query)
  if asked then asked.tagged = nil end
  return {
    revision = #now.log,
    focus = lists.present(self.collection, { now.focus })[1],
    query = asked,
    filter = copy(now.filter),
    group = now.group,
    relevant = now.counts.relevant,
    irrelevant = now.counts.irrelevant,
    seen = #now.seen,
    can_undo = #now.done > 0,
    can_redo = #now.undone > 0,
    threads = tables.map(threads.all(self), function(thread)
      return { name = thread.name, label = thread.label }
    end),
    strategies = tables.extend({ "default" }, tables.keys(strategies)),
    tags = now:tag_names(),
  }
end

---@class moonreel.WindowOptions
---@field shot? string Where time and similarity threads start (default: the shot in focus).
---@field from? integer The first rank (default 1; the time thread is centred on the shot).
---@field count? integer Default 50, and at most 10,000.

---@class moonreel.ThreadEntry: moonreel.ListedRow
---@field rank integer
---@field mark? "relevant"|"irrelevant"
---@field seen boolean
---@field tags? string[]

---A stretch of a thread. It prints as a table.
---@class moonreel.Window
---@field total integer The thread's length.
---@field from integer
---@field at? integer The rank of `shot`, on the time, history and marked threads.
---@field shots moonreel.ThreadEntry[]
---@field problem? string Why a query or feedback that worked once has no answer now.
local Window = {}

function Window:__tostring()
  local rows = { { "rank", "shot", "score", "mark", "group", "tags" } }
  for index, entry in ipairs(self.shots) do
    local score = entry.score and ("%.4f"):format(entry.score) or ""
    local mark, tags =
      entry.mark or entry.seen and "seen" or "", table.concat(entry.tags or {}, ", ")
    rows[index + 1] = { entry.rank, entry.id, score, mark, entry.group or "", tags }
  end
  return self.problem or ("%s\n%d of %d"):format(format.table(rows), #self.shots, self.total)
end

local WINDOW = {
  shot = { "string" },
  from = { "integer", min = 1, max = 1 << 40 },
  count = { "integer", default = 50, min = 0, max = 10000 },
}

---Reads a stretch of a thread.
---@param name? string Default "query".
---@param opts? moonreel.WindowOptions
---@return moonreel.Window
function Session:thread(name, opts)
  name = options.value("thread", "the name", name, { "string", default = "query" })
  local checked, now = options.check("thread", opts, WINDOW), self:refresh()
  local id = checked.shot and self.collection:shot(checked.shot).id
  local answered, list, thread = errors.try(threads.read, self, name, id)
  if not answered then
    -- A saved query may name a strategy, file or concept that has gone. The session still opens.
    if name ~= "query" and not (name == "feedback" and now.round) then error(list, 0) end
    return setmetatable({ total = 0, from = 1, shots = {}, problem = tostring(list) }, Window)
  end
  local centred = thread.centred and list.at
  local from = checked.from or centred and math.max(centred - checked.count // 2, 1) or 1
  local shots = tables.map(list.read(from, from + checked.count - 1), function(row, index)
    local mark, tags = now.marks[row.id], now:tags_of(row.id)
    return tables.merge(row, {
      rank = from + index - 1,
      mark = mark and mark.as,
      seen = now.is_seen[row.id] or false,
      tags = tags[1] and tags,
    })
  end)
  return setmetatable({ total = list.total, from = from, at = list.at, shots = shots }, Window)
end

---The whole ranking of the query or of the last round of feedback, unfiltered; nil before one.
---@param name? "query"|"feedback" Default "query".
---@return moonreel.Scores?
function Session:scores(name)
  local rule = { "string", default = "query", choices = { "query", "feedback" } }
  self:refresh()
  local found = threads.found(self, options.value("scores", "thread", name, rule))
  return found and found.scores
end

---Every action so far, with its time, as plain data.
---@return moonreel.LogEntry[]
function Session:log()
  return copy(self:refresh().log)
end

---Steps through the log in an unsaved copy. Each turn gives the entry and the copy just after it.
---A search or feedback is computed again, and its entry's `same` says whether it gave the same.
---@return fun(): table?, moonreel.Session?
function Session:replay()
  local entries, step = self:log(), 0
  local past = Session.new(self, journal.in_memory())
  return function()
    step = step + 1
    if not entries[step] then return nil end
    local entry = entries[step]
    past.journal.append(entry)
    past:refresh()
    if not entry.outcome then return entry, past end
    local name = entry.action.type == "search" and "query" or "feedback"
    local answered, list = errors.try(threads.read, past, name)
    local same = answered and actions.outcome(list).digest == entry.outcome.digest
    return tables.merge(entry, { same = same }), past
  end
end

return Session
