-- What each step of a saved session takes at a million shots, with one feature of 256 dimensions
-- and 64 concepts: the median of five on one thread, none of them answered from a cache. Elapsed
-- time exceeds processor time by the wait for the disk, which each action has once.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local million = require("bench.million")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

local CONCEPTS, TURNS = 64, 5

local path = os.getenv("MOONREEL_FIGURES") .. "/million.reel"
if not files.kind(path .. "/complete") then
  files.remove(path)
  local names = tables.map(base.sequence(1, CONCEPTS):values(), function(number)
    return "c" .. number
  end)
  local slopes, offsets =
    base.filled(1, CONCEPTS, -2):values(), base.filled(1, CONCEPTS, 4):values()
  local probabilities = native.sigmoid(million.clustered(CONCEPTS), slopes, offsets)
  million.collection(path):import_scores(probabilities, { concepts = names })
  files.write(path .. "/complete", "")
end

local c, labels, times = mr.open(path), {}, {}
for _, name in ipairs(mr.session.list(c)) do
  mr.session.remove(c, name)
end

local function time(label, work, ...)
  local started, used = base.clock(), os.clock()
  work(...)
  local turn = { elapsed = base.clock() - started, processor = os.clock() - used }
  if not times[label] then table.insert(labels, label) end
  times[label] = tables.extend(times[label] or {}, { turn })
end

mr.threads(1)
time("prepare, once", c:session().prepare, c:session())
for turn = 1, TURNS do
  local s = c:session { name = "turn " .. turn }
  local function act(label, action)
    time(label, function()
      s:act(action)
      s:thread(action.type == "feedback" and "feedback" or "query")
    end)
  end
  act("search with three parts", { type = "search", text = "2*concept:c1 concept:c2 -concept:c3" })
  act("search by example", { type = "search", like = "s" .. turn })
  local ids = tables.pluck(s:thread("query", { count = 220 }).shots, "id")
  s:act { type = "seen", shots = ids }
  act("mark", { type = "mark", shots = table.move(ids, 1, 20, 1, {}) })
  act("feedback", { type = "feedback" })
  act("move to a shot", { type = "focus", shot = ids[30] })
  for _, thread in ipairs { "time", "visual:x", "semantic" } do
    time("its thread " .. thread, s.thread, s, thread)
  end
  time("about", s.about, s, ids[30])
  for _, by in ipairs { "cluster", "duplicates" } do
    act("filter by " .. by, { type = "filter", by = by, value = ids[1] })
    s:act { type = "filter" }
    act("group by " .. by, { type = "group", by = by })
    s:act { type = "group" }
  end
end

local function median(label, clock)
  local seconds = tables.pluck(times[label], clock)
  table.sort(seconds)
  return ("%.0f"):format(1000 * seconds[(#seconds + 1) // 2])
end

local rows = { { "step", "processor, ms", "elapsed, ms" } }
for index, label in ipairs(labels) do
  rows[index + 1] = { label, median(label, "processor"), median(label, "elapsed") }
end
print(format.table(rows))
