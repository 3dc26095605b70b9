-- Text search as a detector (IBM 3.2). Shots of videos without a transcript get no score.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local text = {}

local OPTIONS = { method = { "string" }, queries = { "table", default = {} } }

---@param run table
---@param c moonreel.Collection
---@return table
function text.check(run, c)
  local queries = options.check("text", run, OPTIONS).queries
  for name, query in pairs(queries) do
    options.value("text", "the concept of a query", name, { "string" })
    options.value("text", "the query for " .. name, query, { "string" })
  end
  if not c.db:value("SELECT 1 FROM transcripts") then
    log.warn("%s has no transcripts, so text search scores no shot", c.path)
  end
  return { queries = queries }
end

---@param queries string[]
---@param shots moonreel.Shots
---@return moonreel.Matrix
local function search(queries, shots)
  local c, pieces = shots.collection, {}
  local transcribed = c:remember(text, function()
    local videos = c.db:column("i32", "SELECT DISTINCT video FROM transcripts")
    local most = c.db:value("SELECT ifnull(max(video), 0) FROM transcripts")
    return store.lookup(store.first_rows(videos, most), c:snapshot().columns.video)
  end)
  local rows = store.select(store.lookup(transcribed, shots.positions))
  for column, query in ipairs(rows:rows() > 0 and queries or {}) do
    local all = c:remember("text detector " .. query, function()
      return (c:transcript(query):fill(0) + 1):log():column():astype("f32")
    end)
    pieces[column] =
      { values = all:take(shots.positions:take(rows)), rows = rows, cols = { column } }
  end
  return native.assemble(shots.count, #queries, pieces)
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function text.fit(run, task)
  local known = tables.invert(task.all.names)
  for name in pairs(run.queries) do
    errors.lookup("concept", name, known)
  end
  local queries = tables.map(task.names, function(name)
    return run.queries[name] or name:gsub('[_"]', " ")
  end)
  local found = search(queries, task.shots)
  local node = { queries = queries, sigmoid = odds.calibrate(found, task.labels) }
  return node, odds.of(found, node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function text.score(node, shots)
  if not shots.positions then return base.filled(shots.count, #node.queries, 0 / 0) end
  return odds.of(search(node.queries, shots), node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function text.describe(node, concept)
  return "said: " .. node.queries[concept]
end

return text
