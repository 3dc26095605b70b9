-- Time and peak memory of each command on generated collections of 100,000 and 1,000,000 shots
-- (or of MOONREEL_SHOTS), and a three-channel query beside one plain read of the embedding.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local generated = require("bench.generated")
local measure = require("bench.measure")
local mr = require("moonreel")

local function median_seconds(work)
  local times = {}
  for round = 1, 9 do
    collectgarbage()
    local started = base.clock()
    work(round)
    times[round] = base.clock() - started
  end
  table.sort(times)
  return times[5]
end

-- A checksum runs at the speed of memory, on one thread; so does the query here.
local function compare_with_a_read(path)
  local c <close> = mr.open(path)
  local blocks, threads = c:features()[1]:compact().blocks, mr.threads(1)
  local read = median_seconds(function()
    for _, block in ipairs(blocks) do
      base.digest(block)
    end
  end)
  local query = median_seconds(function(round)
    local examples = { c:shot(round * 1000).id, c:shot(round * 1001).id, c:shot(round * 1002).id }
    c:search(
      { text = ("concept%02d w%d w7"):format(round, round * 50), examples = examples },
      { quiet = true }
    ):ranking(1000)
  end)
  mr.threads(threads)
  print(
    ("three channels and fusion: %.1f ms; one read: %.1f ms; ratio %.1f"):format(
      query * 1e3,
      read * 1e3,
      query / read
    )
  )
end

local only = math.tointeger(tonumber(os.getenv("MOONREEL_SHOTS") or ""))
for _, count in ipairs(only and { only } or { 100000, 1000000 }) do
  print(count .. " shots")
  local path, folder = generated.open(count, measure)
  files.write(folder .. "/open.lua", "print(#mr.open(arg[1]))")
  measure("learn", path, folder .. "/labels-5000.csv")
  measure("run", folder .. "/open.lua", path)
  measure("info", path)
  measure("index", path)
  measure("search", path, "--concept", "concept07")
  measure("search", path, "w12 w345")
  measure("search", path, "--like", "shot40_7")
  measure("search", path, "concept07 w345", "--like", "shot40_7")
  measure("search", path, "--concept", "concept07", "--top", "1000", "--format", "html")
  measure("export", path, "shots")
  measure("export", path, "scores")
  measure("check", path)
  compare_with_a_read(path)
end
