-- Indexes an hour of 1080p H.264 (25 frames a second, 5 Mbit/s, a cut every 4 s) with the defaults.
local files = require("moonreel.util.files")
local measure = require("bench.measure")

local function ffmpeg(arguments, ...)
  assert(os.execute("ffmpeg -nostdin -v error -y " .. arguments:format(...)))
end

local folder = files.temporary_folder()
local scene = "%s=s=1920x1080:r=25,trim=end_frame=100,scroll=h=0.002,noise=alls=8:allf=t,setsar=1"
local graph = ("%s[a];%s[b];[a][b]concat"):format(
  scene:format("testsrc2"),
  scene:format("smptehdbars")
)
ffmpeg("-filter_complex '%s' -preset veryfast -b:v 5M '%s/scenes.mp4'", graph, folder)
ffmpeg("-stream_loop 449 -i '%s/scenes.mp4' -c copy '%s/hour.mp4'", folder, folder)
measure("index", folder .. "/c.reel", folder .. "/hour.mp4")
print(require("moonreel").open(folder .. "/c.reel"))
files.remove(folder)
