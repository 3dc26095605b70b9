-- Scores 100,000 shots with 64 detectors by the fast route, and 2,000 of them by the exact
-- one. The shots are drawn from scenes15's `standard` features, which
-- take 4.3 GB of temporary disk; each concept is three random classes, and 1,500 shots are labelled.
local base = require("moonreel.native.base")
local datasets = require("bench.datasets")
local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local runs = require("moonreel.concepts.runs")
local score = require("moonreel.concepts.score")
local tables = require("moonreel.util.tables")

local SHOTS, LABELLED, EXACT, CONCEPTS, SEGMENT = 100000, 1500, 2000, 64, 10000

local real = datasets.open("scenes15")
local listed, random, origins = datasets.shots(real, "scenes15"), mr.random(1), {}
local distinct = random:sample(#listed, LABELLED):values()
for position = 1, SHOTS do
  origins[position] = listed[distinct[position] or random:integer(#listed)]
end

local function fill(c)
  for position = 1, SHOTS do
    c.db:run("INSERT INTO videos (path, state) VALUES (?, 'indexed')", "/" .. position)
    local insert = "INSERT INTO shots (id, video, number, start, stop) VALUES (?, ?, 1, 0, 1)"
    c.db:run(insert, "shot" .. position, position)
  end
  c:shots_changed()
  local positions = base.matrix(tables.pluck(origins, "position"), "i32"):transpose()
  for _, feature in ipairs(real:features()) do
    local id = features.add(c, features.definition(feature))
    for first = 1, SHOTS, SEGMENT do
      local last = first + SEGMENT - 1
      c.db:run(
        "INSERT INTO feature_segments (feature, values_file, shots_file) VALUES (?, ?, ?)",
        id,
        c.storage:add_matrix(feature.name, feature:rows(positions:slice(first, last))),
        c.storage:add_matrix("shots", base.sequence(first, last))
      )
      collectgarbage()
    end
  end
end

local function labels()
  local classes, rows = tables.keys(tables.invert(tables.pluck(listed, "label"))), {}
  for concept = 1, CONCEPTS do
    local members = {}
    for _, class in ipairs(random:sample(#classes, 3):values()) do
      members[classes[class]] = true
    end
    for position = 1, LABELLED do
      local judgement = members[origins[position].label] or false
      rows[#rows + 1] = { shot = position, concept = "concept " .. concept, judgement = judgement }
    end
  end
  return rows
end

local function timed(title, work, ...)
  local wall, processor = base.clock(), os.clock()
  work(...)
  wall, processor = base.clock() - wall, os.clock() - processor
  print(("%s: %.2f s (%.2f s of processor time)"):format(title, wall, processor))
  return { wall = wall, processor = processor }
end

local function measure(scratch)
  local c <close> = mr.open(scratch .. "/large.reel", { create = true })
  c:change(fill, c)
  local detectors =
    mr.concepts.train(c, labels(), { cost = 10, gamma = 1, scoring = "exact" }).detectors
  print(detectors.model.basis.count .. " support vectors")
  local exact =
    timed(EXACT .. " shots, exact", score, c, detectors, base.sequence(SHOTS - EXACT + 1, SHOTS))
  detectors.scoring = "fast"
  local fitting = timed("fitting the fast route", runs.route_for, detectors, SHOTS)
  local fast = timed(SHOTS .. " shots, fast", score, c, detectors, base.sequence(1, SHOTS))
  for _, clock in ipairs { "wall", "processor" } do
    local all = exact[clock] * SHOTS / EXACT
    local line = "%s time: %.0f times as fast, or %.0f with the fitting"
    print(line:format(clock, all / fast[clock], all / (fast[clock] + fitting[clock])))
  end
end

local scratch = files.temporary_folder()
local finished, problem = pcall(measure, scratch)
files.remove(scratch)
assert(finished, problem)
