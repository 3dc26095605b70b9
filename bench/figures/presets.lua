-- For each preset: accuracy with default learning, the time to describe a frame, and its bytes.
local datasets = require("bench.datasets")
local features = require("moonreel.index.features")
local format = require("moonreel.util.format")
local mr = require("moonreel")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local FIGURES = {
  { "scenes15", "test_accuracy" },
  { "flowers17", "test_accuracy" },
  { "ucf11-subset", "mean_ap" },
}
local TIMED_FRAMES = 32

-- Processor time on one thread, for 320 x 240 frames that are already decoded.
local function cost(preset)
  local c <close> = datasets.open("ucf11-subset", preset)
  local paths =
    table.move(tables.pluck(datasets.rows("ucf11-subset"), "path"), 1, TIMED_FRAMES, 1, {})
  local frames, seconds, bytes = mr.media.frames(paths), 0, 0
  local threads = mr.threads(1)
  for _, group in ipairs(recipes.group(c:features(), "kind")) do
    local encode = recipes.encoder(group)
    local started = os.clock()
    for _, values in ipairs(encode(frames)) do
      bytes = bytes + #values:slice(1, 1):bytes()
    end
    seconds = seconds + os.clock() - started
  end
  mr.threads(threads)
  return ("%.1f"):format(1000 * seconds / #frames), format.bytes(bytes)
end

local rows = { { "preset", "frames a shot", "ms a frame", "bytes a frame" } }
tables.extend(rows[1], tables.pluck(FIGURES, 1))
for _, preset in ipairs { "fast", "standard", "full" } do
  local row = { preset, 1 + features.requested({ preset = preset })[1].extra_frames, cost(preset) }
  for _, figure in ipairs(FIGURES) do
    local c <close>, labels = datasets.open(figure[1], preset)
    row[#row + 1] = ("%.3f"):format(c:learn(labels)[figure[2]])
  end
  rows[#rows + 1] = row
end
print(format.table(rows))
