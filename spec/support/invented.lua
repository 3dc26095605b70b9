-- Collections of any size without footage: invented shots with given features and concept scores.
local base = require("moonreel.native.base")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local invented = {}

-- Shot N is "sN" and lasts a second. Video V is the file /footage/vV.mp4.
function invented.collection(videos, shots_each, path)
  local c = mr.open(path or require("spec.support").path("invented.reel"), { create = true })
  local numbers = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ?1) "
  c:change(function()
    c.db:run(
      numbers
        .. [[INSERT INTO videos (path, state, kind, duration)
      SELECT '/footage/v' || (i + 1) || '.mp4', 'indexed', 'video', ?2 FROM n]],
      videos,
      shots_each
    )
    c.db:run(
      numbers
        .. [[INSERT INTO shots (id, video, number, start, stop)
      SELECT 's' || (i + 1), i / ?2 + 1, i % ?2 + 1, i % ?2, i % ?2 + 1 FROM n]],
      videos * shots_each,
      shots_each
    )
    c:shots_changed()
  end)
  return c
end

-- Shot N is of class N % classes, and lies around that class's centre with deviation `noise`.
function invented.clusters(count, dims, classes, noise, seed)
  local random, class_of = base.random(seed or 1), {}
  for position = 1, count do
    class_of[position] = position % classes + 1
  end
  local centres = random:matrix(classes, dims, "normal"):take(class_of)
  local parts = { centres, random:matrix(count, dims, "normal") }
  return require("moonreel.native.learn").blend(parts, { 1, noise })
end

-- Stores detectors from a function of a shot's position for each name.
function invented.concepts(c, score_of)
  local names, positions = tables.keys(score_of), base.sequence(1, #c)
  local scores = tables.map(positions:values(), function(position)
    return tables.map(names, function(name)
      return score_of[name](position)
    end)
  end)
  c:save_detectors {
    concepts = tables.map(names, function(name)
      return { name = name }
    end),
    blocks = { { scores = base.matrix(scores), positions = positions } },
  }
end

-- Imports what each shot says, from a function of its position.
function invented.speech(c, text_of, language)
  local lines = { "shot,text" }
  for position = 1, #c do
    lines[#lines + 1] = ("s%d,%s"):format(position, text_of(position) or "")
  end
  c:import_transcripts(
    require("spec.support").write("said.csv", table.concat(lines, "\n")),
    { language = language }
  )
end

return invented
