-- The repeatability of the strongest Harris-Laplace points beside VLFeat's, on photographs and on
-- the generated picture of the specs. Run scripts/bench once first: it installs the peer.
local datasets = require("bench.datasets")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local mr = require("moonreel")
local peer = require("bench.peer")
local pictures = require("bench.pictures")
local repeatability = require("bench.repeatability")
local tables = require("moonreel.util.tables")

local POINTS, PHOTOGRAPHS_A_SET = 300, 8

local function vlfeat(images)
  local matrices = tables.map(images, function(image)
    return image:matrix()
  end)
  local scripts, inputs =
    files.parent(arg[0]) .. "/../peers", { pictures = matrices, count = POINTS }
  local other <close> = peer.start(scripts, "harris-laplace", inputs, 1)
  return (select(2, other:result()))
end

local function ours(images)
  return tables.map(images, function(image)
    return mr.describe.harris_laplace(image, { limit = POINTS })
  end)
end

local function report(title, images)
  local rows, before = { { title, "moonreel", "VLFeat" } }, { ours(images), vlfeat(images) }
  for _, change in ipairs(repeatability.changes) do
    local row = { change.name }
    local changed = tables.map(images, function(image)
      return repeatability.apply(image, change)
    end)
    for side, after in ipairs { ours(changed), vlfeat(changed) } do
      local sum = 0
      for index, image in ipairs(images) do
        sum = sum + repeatability.measure(image, before[side][index], after[index], change)
      end
      row[side + 1] = ("%.3f"):format(sum / #images)
    end
    rows[#rows + 1] = row
  end
  print(format.table(rows))
end

local paths = {}
for _, name in ipairs { "scenes15", "flowers17" } do
  local rows = datasets.rows(name)
  for _, row in ipairs(mr.random(1):sample(#rows, PHOTOGRAPHS_A_SET):values()) do
    paths[#paths + 1] = rows[row].path
  end
end
report(#paths .. " photographs", (mr.media.frames(paths)))
report("generated", { pictures.generate(240, 240, 1) })
