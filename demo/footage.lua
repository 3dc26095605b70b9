-- Generates labelled footage: drawn scenes under a moving camera, with subtitles.
local drawing = require("drawing")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local mr = require("moonreel")
local narration = require("narration")

local footage = { SHOT_SECONDS = 2 }

local SHOTS_PER_VIDEO, FRAME_RATE, SEED = 16, 12, 2009
local PLACES = { "city", "forest", "beach", "mountain", "desert" }
local THINGS = {
  city = { "car", "car", "airplane", "balloon" },
  forest = { "car", "balloon", "airplane" },
  beach = { "boat", "boat", "airplane", "balloon" },
  mountain = { "balloon", "airplane", "car" },
  desert = { "car", "balloon", "airplane" },
}

local function storyboard(random)
  local scenes, place = {}, 0
  for index = 1, SHOTS_PER_VIDEO do
    place = (place + random:integer(#PLACES - 1)) % #PLACES -- never the same twice running
    local name = PLACES[place + 1]
    local thing = random:uniform() < 0.75 and THINGS[name][random:integer(#THINGS[name])] or nil
    scenes[index] = { place = name, thing = thing, night = random:uniform() < 0.22 }
  end
  return scenes
end

local function film(scenes, path, random)
  local stills = files.temporary_folder()
  for index, scene in ipairs(scenes) do
    local file <close> = assert(io.open(("%s/%d.svg"):format(stills, index), "w"))
    file:write(drawing.svg(scene, random))
  end
  local pan = "crop=352:198:24+20*sin(t*0.9):16+10*sin(t*0.5)"
  local command = "ffmpeg -v error -nostdin -y -framerate 1/%d -i %s/%%d.svg -t %d "
    .. "-vf 'format=yuv420p,tpad=stop=1:stop_mode=clone,fps=%d,%s' -c:v libx264 -preset veryfast -threads 1 %s"
  local quoted = format.shell(path)
  local seconds = #scenes * footage.SHOT_SECONDS
  local filmed =
    os.execute(command:format(footage.SHOT_SECONDS, stills, seconds, FRAME_RATE, pan, quoted))
  files.remove(stills)
  assert(filmed, "ffmpeg could not make the footage; it needs librsvg and libx264")
end

-- Writes FOLDER/footage and FOLDER/labels.csv, whose last third of the videos is the test split.
-- Returns the scenes of each file.
function footage.generate(folder, videos)
  files.make_folder(folder .. "/footage")
  local labels, scenes_of = { "file,label,start,end,split\n" }, {}
  for video = 1, videos do
    local random, name = mr.random(SEED, video), ("journey%02d"):format(video)
    local scenes, stem = storyboard(random), folder .. "/footage/" .. name
    film(scenes, stem .. ".mp4", random)
    files.write(stem .. ".en.srt", narration.srt(scenes, footage.SHOT_SECONDS, random))
    local split = video > videos * 2 // 3 and "test" or "train"
    for index, scene in ipairs(scenes) do
      local start, stop = (index - 1) * footage.SHOT_SECONDS, index * footage.SHOT_SECONDS
      scene.labels = { scene.place }
      table.insert(scene.labels, scene.thing)
      table.insert(scene.labels, scene.night and "night" or nil)
      for _, label in ipairs(scene.labels) do
        labels[#labels + 1] = ("%s.mp4,%s,%d,%d,%s\n"):format(name, label, start, stop, split)
      end
    end
    scenes_of[name .. ".mp4"] = scenes
  end
  files.write(folder .. "/labels.csv", table.concat(labels))
  return scenes_of
end

return footage
