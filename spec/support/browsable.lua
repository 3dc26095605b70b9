-- Collections for the browser: an invented one of any size, and a small one of awkward real files.
local base = require("moonreel.native.base")
local footage = require("spec.support.footage")
local invented = require("spec.support.invented")
local media = require("moonreel.media")
local support = require("spec.support")

local browsable = {}

browsable.MARKUP = "<img src=x onerror=window.ran=1>"

-- Gives every shot the same thumbnail.
function browsable.illustrate(c, jpeg)
  c:change(function()
    c.db:run("INSERT INTO thumbnails SELECT serial, CAST(? AS BLOB) FROM shots", jpeg)
  end)
end

-- 40 videos of 20 shots; s799 has no thumbnail.
-- Shot N is of class N % 8; "boat" ranks classes 0 and 1 first, in order.
function browsable.invented()
  local c = invented.collection(40, 20)
  c:import_feature("x", invented.clusters(#c, 16, 8, 0.3))
  invented.concepts(c, {
    boat = function(position)
      return (position % 8 < 2 and 0.9 or 0.2) - position / 1e4
    end,
    night = function(position)
      return position % 2 * 0.8 + 0.1
    end,
  })
  browsable.illustrate(c, media.jpeg(base.image(16, 12, ("\40\90\160"):rep(16 * 12))))
  c.db:run("DELETE FROM thumbnails WHERE shot = 799")
  return c
end

local function ffmpeg(...)
  local _, problem, status = support.execute { "ffmpeg", "-v", "error", ... }
  assert(status == 0, problem)
end

local made

-- Video 1 plays as it is, 2 must be converted, 3 is an image, 4 is gone and 5 is a sound.
function browsable.files()
  if made then return made.c, made.folder end
  local folder = support.path()
  footage.video(("%s/a %s.mp4"):format(folder, browsable.MARKUP), { 1, 2, 3 })
  ffmpeg("-i", footage.video(support.path("b.mp4"), { 4, 2, 1 }), "-q:v", "3", folder .. "/b.avi")
  ffmpeg("-f", "lavfi", "-i", "yuvtestsrc=s=128x96", "-frames:v", "1", folder .. "/c.png")
  footage.video(folder .. "/d.mp4", { 6 })
  ffmpeg("-f", "lavfi", "-i", "sine=d=2", folder .. "/e.au")
  local c = footage.collection(folder)
  os.remove(folder .. "/d.mp4")
  local said = support.write("said.csv", "shot,text\nshot1_1,1 < 2 <script window.ran=1 harbour\n")
  c:import_transcripts(said, { language = "en" })
  made = { c = c, folder = folder }
  return c, folder
end

return browsable
