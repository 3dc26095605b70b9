-- Describes one frame, then indexes the footage with a recipe of its own and searches by it.
-- moonreel run examples/descriptors.lua DEMO_FOLDER
local files = require("moonreel.util.files")
local mr = require("moonreel")

local demo = mr.open(arg[1] .. "/demo.reel")
local shot = demo:shot(1)
local frame = mr.media.frame(shot.file, { time = shot.key_time })

local dense = mr.describe.dense(frame, { descriptor = "opponent-sift" })
local corners = mr.describe.harris_laplace(frame)
local moments = mr.describe.global(frame, "color-moments", "grid")
for _, found in ipairs {
  { "dense OpponentSIFT", dense },
  { "SIFT at corners", mr.describe.at(frame, corners) },
  { "colour moments", moments },
} do
  print(("%-20s %d x %d"):format(found[1], found[2]:rows(), found[2]:cols()))
end

local surf = { name = "surf", kind = "words", descriptor = "surf", words = 256, cells = { 8 } }
local folder = files.temporary_folder()
local c = mr.open(folder .. "/own.reel", { create = true })
c:index({ shot.file }, { features = { surf, "color-histogram-global" } })
print(c:like(c:shot(1).id, { feature = "surf" }):top(5))
c:close()
files.remove(folder)
