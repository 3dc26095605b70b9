-- Finds the acoustic changes in a recording, and learns to tell its sounds apart.
-- moonreel run examples/audio.lua DEMO_FOLDER
local files = require("moonreel.util.files")
local mr = require("moonreel")

-- The demo's footage is silent, so this makes a recording: a hum, a hiss, and the hum again.
local scratch = files.temporary_folder()
local path = scratch .. "/recording.wav"
local sources =
  "anoisesrc=d=4:c=brown:seed=1[a];anoisesrc=d=3:c=blue:seed=2[b];anoisesrc=d=4:c=brown:seed=3[c]"
local command = "ffmpeg -v error -nostdin -filter_complex '%s;[a][b][c]concat=3:0:1' '%s'"
assert(os.execute(command:format(sources, path)))

local segmenter = mr.audio.train({
  background = {
    { file = path, label = "hum", ["end"] = 4 },
    { file = path, label = "hiss", start = 4, ["end"] = 7 },
  },
}, { steps = 50 })
for _, segment in ipairs(segmenter:segment(path)) do
  print(("%5.2f to %5.2f s  %s"):format(segment.start, segment.stop, segment.background))
end

files.remove(scratch)
