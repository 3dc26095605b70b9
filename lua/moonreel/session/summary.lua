-- Sums up a log: which thread found which shots, and when.
local State = require("moonreel.session.state")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

---@class moonreel.Find
---@field shot string
---@field thread string
---@field seconds number Of work since the session began.
---@field seen integer How many shots had been seen or marked by then.
---@field query? string The text of the last search before it.

---@class moonreel.ThreadSummary
---@field name string
---@field found integer Shots that were marked on it, and are still relevant.
---@field rejected integer
---@field moves integer
---@field first? number Seconds until its first find.
---@field last? number

---@class moonreel.SessionSummary
---@field threads moonreel.ThreadSummary[] The most fruitful first.
---@field finds moonreel.Find[] In order.
---@field actions table<string, integer> By type.
---@field seconds number Of work: a pause counts for five minutes at most.
---@field seen integer Shots seen or marked.
local Summary = {}

local LONGEST_PAUSE, UNNAMED = 300, "(none)"

function Summary:__tostring()
  local rows = { { "thread", "found", "rejected", "moves", "first find", "last find" } }
  for index, own in ipairs(self.threads) do
    local first, last = own.first and format.time(own.first), own.last and format.time(own.last)
    rows[index + 1] = { own.name, own.found, own.rejected, own.moves, first or "-", last or "-" }
  end
  local found, time = format.count(#self.finds, "shot"), format.duration(self.seconds)
  return ("%s found of %d seen, in %s\n%s"):format(found, self.seen, time, format.table(rows))
end

---@param state moonreel.SessionState
---@return moonreel.SessionSummary
return function(state)
  local summary = { threads = {}, finds = {}, actions = {}, seconds = 0, seen = 0 }
  local by_name, met, past = {}, {}, State.new()
  local function thread(name)
    name = name or UNNAMED
    by_name[name] = by_name[name] or { name = name, found = 0, rejected = 0, moves = 0 }
    return by_name[name]
  end
  local function note_mark(id, mark)
    local own = thread(mark.thread)
    if mark.as == "irrelevant" then
      own.rejected = own.rejected + 1
      return
    end
    own.found, own.first, own.last = own.found + 1, own.first or summary.seconds, summary.seconds
    local find = { shot = id, thread = own.name, seconds = summary.seconds, seen = summary.seen }
    table.insert(summary.finds, tables.merge(find, { query = past.query and past.query.text }))
  end
  for step, entry in ipairs(state.log) do
    local action, pause = entry.action, entry.time - (state.log[step - 1] or entry).time
    past:apply(entry)
    summary.seconds = summary.seconds + math.min(math.max(pause, 0), LONGEST_PAUSE)
    summary.actions[action.type] = (summary.actions[action.type] or 0) + 1
    if action.type == "focus" then thread(action.thread).moves = thread(action.thread).moves + 1 end
    for _, id in ipairs(action.type ~= "tag" and action.shots or {}) do
      summary.seen, met[id] = summary.seen + (met[id] and 0 or 1), true
      local mark = state.marks[id]
      if mark and mark.step == step then note_mark(id, mark) end
    end
  end
  summary.threads = tables.map(tables.keys(by_name), thread)
  table.sort(summary.threads, function(a, b)
    return a.found > b.found or a.found == b.found and a.name < b.name
  end)
  return setmetatable(summary, Summary)
end
