local base = require("moonreel.native.base")
local clips = require("spec.native.media.clips")
local files = require("moonreel.util.files")
local media = require("moonreel.media")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("media files", function()
  local video = clips.draw("video.ts", clips.cuts { 30, 30 })

  it("are sound only when their one picture is cover art", function()
    local cover = clips.draw("cover.png", "color=red:64x64 -frames:v 1")
    local arguments =
      "-f lavfi -i sine=d=1 -i %s -map 0 -map 1 -c:v copy -disposition:v attached_pic"
    for _, name in ipairs { "song.flac", "song.m4a" } do
      local song = clips.make(name, arguments, cover)
      assert.equal("audio", media.probe({ song })[1].kind)
      local shots = media.shots(song, { sizes = { 352 }, thumbnail = 160 })
      assert.same({ 1, {} }, { #shots, shots[1].frames_at[352] })
      assert.near(1, shots[1].stop, 0.05)
      assert.same({ 160, 90 }, { media.decode(shots[1].thumbnail):size() })
      support.raises("holds sound and no pictures", media.frame, song)
    end
    local large = clips.draw("large.png", "color=red:640x640 -frames:v 1")
    local both = "-i %s -i %s -map 0 -map 1 -c copy -disposition:v:0 attached_pic"
    assert.same({ 0, 30 }, clips.first_frames(clips.make("film.mp4", both, large, video)))
  end)

  it("never lead to another file, by a path or by a URL", function()
    local folder = files.parent(video)
    local hls = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:2.4,\n%s\n#EXT-X-ENDLIST\n"
    for name, text in pairs {
      ["list.ffconcat"] = "ffconcat version 1.0\nfile video.ts\n",
      ["path.m3u8"] = hls:format("video.ts"),
      ["url.m3u8"] = hls:format("file://" .. video),
    } do
      local honest, disguised = folder .. "/" .. name, folder .. "/disguised.mp4"
      files.write(honest, text)
      files.write(disguised, text)
      -- FFmpeg by itself does follow the list.
      assert.equal(0, select(3, support.execute { "ffprobe", honest }))
      assert.equal("other", media.probe({ honest })[1].kind)
      for _, read in ipairs { media.frame, media.shots, media.sound } do
        support.raises("not a video, image or sound", read, honest)
        support.raises("not a video, image or sound", read, disguised)
      end
      support.raises("not a video, image or sound", media.decode, text)
    end
  end)

  it("have names that are only ever names", function()
    for _, name in ipairs { "file:" .. video, "file://" .. video, "concat:" .. video } do
      support.raises("No such file", media.shots, name)
    end
    assert.same({ 0, 30 }, clips.first_frames(support.write("take1:b%d.ts", support.read(video))))
    local numbered = clips.draw("1.png", "color=red:8x8 -frames:v 1")
    support.raises("No such file", media.frame, files.parent(numbered) .. "/%d.png")
  end)

  it("are refused by name, while the others go on", function()
    local pipe = support.path("pipe.mp4")
    support.execute { "mkfifo", pipe }
    local jobs = { support.write("empty.mp4", ""), pipe, support.path("missing.mp4"), video }
    local events = clips.events(jobs)
    assert.same({ "error", "error", "error", "shot", "shot", "end" }, tables.pluck(events, "type"))
    for index, cause in ipairs { "the file is empty", "not a regular file", "No such file" } do
      assert.matches(jobs[index] .. ": " .. cause, events[index].message, 1, true)
    end
    local notes = media.probe({ support.write("notes.txt", "Some notes.\n") })[1]
    assert.same({ "other" }, { notes.kind, notes.problem })
  end)

  it("give what they have, with a warning, when cut short", function()
    for _, name in ipairs { "whole.mp4", "whole.mkv", "whole.avi" } do
      local path = clips.draw(name, clips.scene(1, 100) .. " -movflags faststart")
      assert.is_nil(table.remove(clips.events { path }).warning)
      local bytes = support.read(path)
      local last = table.remove(clips.events { support.write(name, bytes:sub(1, #bytes // 2)) })
      assert.matches("cut short", last.warning)
      assert.is_true(last.frames > 10 and last.frames < 90)
    end
  end)

  it("end in a result or an error however they are damaged", function()
    local random, jobs = base.random(3), {}
    for _, name in ipairs { "a.mp4", "a.mkv", "a.gif", "a.jpg", "a.png" } do
      local path = clips.draw(name, clips.scene(1, (name == "a.jpg" or name == "a.png") and 1 or 6))
      for _ = 1, 12 do
        local bytes = support.read(path)
        for _ = 1, 6 do
          local at = random:integer(#bytes)
          bytes = bytes:sub(1, at - 1) .. string.char(random:integer(256) - 1) .. bytes:sub(at + 1)
        end
        jobs[#jobs + 1] = support.write(name, bytes)
      end
    end
    local ends = tables.filter(clips.events(jobs), function(event)
      return event.type ~= "shot"
    end)
    assert.equal(#jobs, #ends)
    assert.equal(#jobs, #media.frames(jobs))
  end)

  it("give their sound as the mean of the channels, at the rate asked for", function()
    local path = clips.draw("stereo.wav", "aevalsrc='sin(600*t)|sin(600*t)/2':d=0.5:s=44100")
    local sound = media.sound(path, { rate = 8000 })
    local samples = sound:read(10000):values()
    assert.equal(4000, #samples)
    for index = 100, 3900, 50 do
      assert.near(0.75 * math.sin(600 * (index - 1) / 8000), samples[index], 2e-3)
    end
    assert.is_nil(sound:read(1))
    sound:close()
    support.raises("closed", sound.read, sound, 1)
    support.raises("it has no sound", media.sound, video)
  end)
end)
