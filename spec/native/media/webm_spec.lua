local media = require("moonreel.media")
local native = require("moonreel.native.media")
local support = require("spec.support")

-- Four seconds whose brightness is 40 a second, with a tone from 2.5 s on.
local function make(name, ...)
  local path = support.path(name)
  local graph = "color=s=98x64:r=25:d=4,geq=r=40*T:g=40*T:b=40*T,format=yuv420p[out0];"
    .. "aevalsrc=0.5*sin(3000*t)*gte(t\\,2.5):d=4[out1]"
  local words = { "ffmpeg", "-f", "lavfi", "-i", graph, ... }
  words[#words + 1] = path
  local _, problem, status = support.execute(words)
  assert(status == 0, problem)
  return path
end

local function convert(path, start, stop)
  local stream <close>, pieces = native.webm(path, start, stop), {}
  for piece in stream.read, stream do
    pieces[#pieces + 1] = piece
  end
  return support.write("part.webm", table.concat(pieces)), #pieces
end

-- When the tone starts, and when the sound ends.
local function listen(path)
  local sound <close> = media.sound(path, { rate = 8000 })
  local samples = sound:read(80000):values()
  for index, sample in ipairs(samples) do
    if sample > 0.2 then return index / 8000, #samples / 8000 end
  end
end

describe("playback", function()
  it("leaves alone only what browsers play", function()
    assert.equal("video/mp4", native.browser_type(make("plain.mp4")))
    assert.is_nil(native.browser_type(make("dolby.mp4", "-c:a", "ac3")))
    assert.is_nil(native.browser_type(make("late.mp4", "-output_ts_offset", "5")))
    assert.is_nil(native.browser_type(make("deep.mp4", "-pix_fmt", "yuv444p")))
  end)

  for _, name in ipairs { "broadcast.ts", "old.avi", "dvd.mpg", "new.mkv" } do
    it("converts a part of " .. name .. " with picture and sound in step", function()
      local source = make(name)
      for _, start in ipairs { 0.4, 2 } do
        local part, pieces = convert(source, start, 3.2)
        assert.is_true(pieces > 3)
        for _, time in ipairs { 0, 1 } do
          local expected = media.frame(source, { time = start + time + 0.02 }):pixel(9, 9)
          assert.near(expected, (media.frame(part, { time = time + 0.02 }):pixel(9, 9)), 4)
        end
        local onset, length = listen(part)
        assert.near(listen(source) - start, onset, 0.03)
        assert.near(3.2 - start, length, 0.05)
      end
    end)
  end

  it("shows pixels square, and converts sound alone", function()
    local wide = make("wide.avi", "-vf", "setsar=2", "-an")
    assert.same({ media.frame(wide):size() }, { media.frame((convert(wide, 0, 60))):size() })
    assert.near(0.5, (listen((convert(make("sound.au"), 2, 60)))), 0.03)
  end)

  it("refuses what cannot play, and ends at once past the end", function()
    local path = make("short.avi")
    support.raises("cannot play from", native.webm, path, 2, 1)
    support.raises("not a video", native.webm, support.write("text.avi", "words"), 0, 1)
    assert.is_true(#support.read((convert(path, 100, 160))) < 2000)
    local stream = native.webm(path, 0, 1)
    stream:close()
    support.raises("closed", stream.read, stream)
  end)
end)
