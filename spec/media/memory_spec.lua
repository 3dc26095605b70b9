-- Apart from spec/native, because the sanitizers hold on to freed memory.
local clips = require("spec.native.media.clips")
local support = require("spec.support")

local SCAN = [[
local scanner <close> = require("moonreel.media").scan({ { path = %q, whole = %s } }, { extra_frames = 10 })
for _ in scanner.next, scanner do collectgarbage() end
print(require("moonreel.native.base").peak_memory())]]

describe("the memory of a scan", function()
  it("does not grow with the video's length", function()
    local short = clips.draw("short.mp4", clips.cuts { 200, 200 } .. " -c:v mpeg4")
    local long = clips.make("long.mp4", "-stream_loop 11 -i %s -c copy", short)
    for _, whole in ipairs { false, true } do
      local function peak(path)
        return tonumber((support.execute { "lua5.4", "-e", SCAN:format(path, whole) }))
      end
      -- Keeping the 4,400 further frames would take 80 MB.
      assert.is_true(peak(long) - peak(short) < 25e6)
    end
  end)
end)
