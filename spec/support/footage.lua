-- Small generated videos, and a feature that is quick to compute on them.
local support = require("spec.support")

local footage = {}

local SCENES = { "testsrc2", "smptebars", "mandelbrot", "rgbtestsrc", "yuvtestsrc", "pal75bars" }
local made = {}

footage.TINY = { name = "tiny", kind = "words", words = 32, size = 96 }

-- Writes a video with one second of each of the numbered scenes.
function footage.video(path, scenes)
  local key = table.concat(scenes, " ")
  if not made[key] then
    made[key] = support.path("clip.mp4")
    local graph, inputs = {}, ""
    for index, scene in ipairs(scenes) do
      graph[index] = ("%s=s=128x96:r=12,trim=end_frame=12,format=yuv420p[s%d]"):format(
        SCENES[scene],
        index
      )
      inputs = inputs .. ("[s%d]"):format(index)
    end
    graph[#graph + 1] = ("%sconcat=n=%d"):format(inputs, #scenes)
    local _, problem, status =
      support.execute { "ffmpeg", "-filter_complex", table.concat(graph, ";"), made[key] }
    assert(status == 0, problem)
  end
  local file <close> = assert(io.open(path, "wb"))
  file:write(support.read(made[key]))
  return path
end

-- A folder of three videos with 2, 3 and 1 shots.
function footage.folder()
  local folder = support.path()
  footage.video(folder .. "/a.mp4", { 1, 2 })
  footage.video(folder .. "/b.mp4", { 3, 4, 1 })
  footage.video(folder .. "/c.mp4", { 5 })
  return folder
end

-- A new collection of `folder` with the tiny feature, the folder, and the report.
function footage.collection(folder, opts)
  folder = folder or footage.folder()
  local c = require("moonreel").open(support.path("test.reel"), { create = true })
  opts = require("moonreel.util.tables").merge({ features = { footage.TINY } }, opts)
  return c, folder, c:index(folder, opts)
end

return footage
