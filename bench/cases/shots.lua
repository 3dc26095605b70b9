-- Shot detection, with a key frame and a thumbnail for each shot, beside the ffmpeg command only
-- decoding the same H.264 file on as many threads. The peer's time includes starting its process.
-- The footage is generated scenes of 1.5 s with grain, at the bit rates of the web.
local media = require("moonreel.media")

local SCENES, SCENE_FRAMES = { "testsrc2", "smptehdbars" }, 45

local function ffmpeg(arguments, ...)
  assert(os.execute("ffmpeg -nostdin -v error -y " .. arguments:format(...)))
end

local function write_video(path, case)
  local graph = ""
  for index, scene in ipairs(SCENES) do
    local filter =
      "%s=s=%s:r=30,trim=end_frame=%d,scroll=h=0.002,noise=alls=8:allf=t,setsar=1[s%d];"
    graph = graph .. filter:format(scene, case.size, SCENE_FRAMES, index)
  end
  local encode = "-filter_complex '%s[s1][s2]concat' -preset veryfast -b:v %s '%s.mp4'"
  ffmpeg(encode, graph, case.rate, path)
  ffmpeg("-stream_loop %d -i '%s.mp4' -c copy '%s'", case.loops - 1, path, path)
end

return function(compare, scratch)
  for _, case in ipairs {
    { size = "352x288", rate = "700k", loops = 40 },
    { size = "1920x1080", rate = "5M", loops = 4 },
  } do
    local path, shots = ("%s/%s.mp4"):format(scratch, case.size), case.loops * #SCENES
    write_video(path, case)
    compare {
      peer = "ffmpeg, decoding alone",
      size = ("%s, %d frames"):format(case.size, shots * SCENE_FRAMES),
      inputs = { path = path },
      rounds = 3,
      ours = function()
        return media.shots(path, { sizes = { 352 }, thumbnail = 160 })
      end,
      agree = function(ours, frames)
        assert(ours[#ours].last_frame + 1 == frames, "the numbers of frames differ")
        assert(#ours == shots, ("found %d shots of %d"):format(#ours, shots))
      end,
    }
  end
end
