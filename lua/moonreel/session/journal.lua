-- A session's log in the catalogue. Adding to it is one SQLite commit: it takes no writer's lock,
-- and leaves the collection's revision, and so its caches, alone.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local tables = require("moonreel.util.tables")

---One step of a session.
---@class moonreel.LogEntry
---@field time number Seconds since 1970.
---@field action moonreel.Action
---@field outcome? moonreel.Outcome What a search or a round of feedback gave at the time.

---@class moonreel.Journal
---@field append fun(entry: moonreel.LogEntry)
---@field unread fun(): moonreel.LogEntry[] Those added, by any process, since the last call.

local journal = {}

local EPOCH = os.time() - base.clock()

---The time of day, to the millisecond.
---@return number
function journal.now()
  return math.floor((EPOCH + base.clock()) * 1000) / 1000
end

---@param c moonreel.Collection
---@param name string
---@return moonreel.Journal
function journal.saved(c, name)
  local read_to = 0
  return {
    append = function(entry)
      local insert = "INSERT INTO session_log (session, entry) VALUES (?, CAST(? AS BLOB))"
      c.db:run(insert, name, bundle.pack(entry))
    end,
    unread = function()
      local query = "SELECT id, entry FROM session_log WHERE session = ? AND id > ? ORDER BY id"
      local rows = c.db:rows(query, name, read_to)
      local entries = tables.map(rows, function(row)
        return bundle.unpack(row.entry)
      end)
      read_to = rows[1] and rows[#rows].id or read_to
      return entries
    end,
  }
end

---@return moonreel.Journal
function journal.in_memory()
  local pending = {}
  return {
    append = function(entry)
      pending[#pending + 1] = entry
    end,
    unread = function()
      local entries = pending
      pending = {}
      return entries
    end,
  }
end

---@param c moonreel.Collection
---@return string[]
function journal.names(c)
  local query = "SELECT DISTINCT session FROM session_log ORDER BY session"
  return tables.pluck(c.db:rows(query), "session")
end

---@param c moonreel.Collection
---@param name string
function journal.remove(c, name)
  c.db:run("DELETE FROM session_log WHERE session = ?", name)
end

return journal
