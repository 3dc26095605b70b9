-- The time from a key press to its thumbnails, at a million invented shots in headless Chromium.
-- The page's own clock runs from the key's event to the end of the first frame that has every picture.
-- The collection has a feature of 256 dimensions, 20 concepts and a thumbnail for every shot.
local base = require("moonreel.native.base")
local browsable = require("spec.support.browsable")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local served = require("spec.support.served")
local tables = require("moonreel.util.tables")

local VIDEOS, SHOTS_A_VIDEO, DIMS, CLASSES, CONCEPTS, ROUNDS = 5000, 200, 256, 200, 20, 7
local PATH = os.getenv("MOONREEL_FIGURES") .. "/browser.reel"

local function build(path)
  files.remove(path)
  local c <close> = invented.collection(VIDEOS, SHOTS_A_VIDEO, path)
  c:import_feature("x", invented.clusters(#c, DIMS, CLASSES, 1))
  local concepts = tables.map(base.sequence(1, CONCEPTS):values(), function(number)
    return { name = "c" .. number }
  end)
  local block = { scores = mr.random(2):matrix(#c, CONCEPTS), positions = base.sequence(1, #c) }
  c:save_detectors { concepts = concepts, blocks = { block } }
  local blots = mr.random(3):matrix(3, 4 * 3):bytes():sub(1, 4 * 3 * 3)
  local picture = mr.media.resize(base.image(4, 3, blots), 160, 120)
  browsable.illustrate(c, mr.media.jpeg(picture, { quality = 40 }))
end

local STOPWATCH = [[addEventListener("keydown", ({ timeStamp }) => {
  window.took = (async () => {
    do await new Promise(requestAnimationFrame);
    while ($(".busy") || $$(".tile img").some((image) => !image.naturalWidth) ||
      (document.body.dataset.view === "fork" && !$(".tile.right")));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - timeStamp;
  })();
}, { capture: true })]]

if not files.kind(PATH) then
  files.make_folder(files.parent(PATH))
  build(PATH .. ".part")
  assert(os.rename(PATH .. ".part", PATH))
end
local server <close> = served.start(PATH, "--session", "run " .. os.time())
local page <close> = require("spec.support.chromium")(1440, 860)
page:open(server.url)
page:get(STOPWATCH)

-- Processor time says what a key costs even on a machine that is busy with other work.
local function processor_ms(pids)
  local total = 0
  for _, pid in ipairs(pids) do
    local tasks = ("/proc/%s/task/"):format(pid)
    for _, task in ipairs(files.kind(tasks) and files.list(tasks) or {}) do
      local file <close> = io.open(tasks .. task .. "/schedstat")
      total = total + (file and file:read("n") or 0) / 1e6
    end
  end
  return total
end

local samples, names = {}, {}

local function time(name, key)
  page:linger(0.6) -- as a user does, while the side panels load
  local chromium = page:processes()
  local before = { server = processor_ms { server.pid }, chromium = processor_ms(chromium) }
  page:press(key)
  local sample = { wall = page:get("await took") }
  sample.server = processor_ms { server.pid } - before.server
  sample.chromium = processor_ms(chromium) - before.chromium
  if not samples[name] then table.insert(names, name) end
  samples[name] = tables.extend(samples[name] or {}, { sample })
end

for round = 1, ROUNDS do
  page:press("Escape", "1", "/", "Backspace", "Backspace")
  page:type(("c%d AND c%d"):format(round, round + ROUNDS))
  time("Search for two concepts", "Enter")
  time("Next screen of the grid", "PageDown")
  time("Search by a shot", "s")
  page:press("Shift+ArrowRight", "Shift+ArrowRight")
  time("Mark", " ")
  time("Feedback", "f")
  time("Zoom out to 20 columns", "z")
  page:press("z", "2")
  time("CrossBrowser, next shot", "ArrowDown")
  page:press("3")
  time("ForkBrowser, next shot with both similarity threads", "ArrowDown")
end

local function median(name, field)
  local values = tables.pluck(samples[name], field)
  table.sort(values)
  return ("%.0f"):format(values[(ROUNDS + 1) // 2])
end

local rows = { { "key press", "ms", "server's processor ms", "Chromium's" } }
for _, name in ipairs(names) do
  table.insert(
    rows,
    { name, median(name, "wall"), median(name, "server"), median(name, "chromium") }
  )
end
print(format.table(rows))
