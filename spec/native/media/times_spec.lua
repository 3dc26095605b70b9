local clips = require("spec.native.media.clips")
local media = require("moonreel.media")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function assert_tiling(shots)
  for index, shot in ipairs(shots) do
    assert.is_true(shot.start <= shot.key_time and shot.key_time < shot.stop)
    if index > 1 then
      assert.equal(shots[index - 1].stop, shot.start)
      assert.equal(shots[index - 1].last_frame + 1, shot.first_frame)
    end
  end
end

describe("times in media", function()
  it("come from timestamps when the frame rate varies", function()
    local slower = ",settb=1/1000,setpts='if(lt(N,20),N*40,800+(N-20)*200)' -vsync vfr"
    local shots = media.shots(clips.draw("varying.mkv", clips.cuts { 20, 20, 20 } .. slower))
    assert.same({ 0, 20, 40 }, tables.pluck(shots, "first_frame"))
    support.assert_close({ 0, 0.8, 4.8 }, tables.pluck(shots, "start"), 1e-9)
    assert_tiling(shots)
  end)

  it("go on rising when a DVD's clock restarts", function()
    local part = clips.draw("part.vob", clips.cuts { 20, 20 } .. " -q:v 2")
    local shots = media.shots(clips.concatenate("title.vob", part, part))
    support.assert_close({ 0, 0.8, 1.6, 2.4 }, tables.pluck(shots, "start"), 0.05)
    assert.near(3.2, shots[4].stop, 0.05)
    assert_tiling(shots)
  end)

  it("lead back to the same frame, even when printed to the millisecond", function()
    local path = clips.draw("ntsc.mp4", clips.counter(40, "30000/1001") .. " -crf 1 -g 12")
    local each, requests = {}, {}
    for frame = 0, 39 do
      each[frame + 1] = { frame, frame }
    end
    local timed = tables.map(media.shots { path = path, shots = each }, function(shot)
      assert.near(shot.first_frame * 1001 / 30000, shot.start, 1e-12)
      local function printed(time)
        return tonumber(("%.3f"):format(time))
      end
      for _, time in ipairs { shot.start, printed(shot.start), shot.start * 1000 // 1 / 1000 } do
        requests[#requests + 1] = { path = path, time = time }
      end
      return { start = printed(shot.start), stop = printed(shot.stop) }
    end)
    for index, image in ipairs((media.frames(requests))) do
      assert.equal((index - 1) // 3, clips.number_on(image))
    end
    assert.same(tables.pluck(each, 1), clips.first_frames { path = path, shots = timed })
  end)

  it("share one origin among pictures, sound and subtitles", function()
    local cue = support.write("cue.srt", "1\n00:00:01,000 --> 00:00:01,500\n<i>Now</i>\n")
    local graph = clips.counter(50) .. ";aevalsrc='gte(t,1)*sin(2000*t)':d=2:s=48000"
    local late = " -crf 1 -g 10 -c:v libx264 -output_ts_offset 7"
    local mkv = clips.make("late.mkv", "-i %s -filter_complex %s -c:a flac" .. late, cue, graph)
    for _, path in ipairs { mkv, clips.draw("late.ts", graph .. late) } do
      assert.near(0, media.shots({ path = path, whole = true })[1].start, 0.02)
      assert.equal(25, clips.number_on(media.frame(path, { time = 1.02 })))
      local sound <close> = media.sound(path, { rate = 8000 })
      local samples, onset = sound:read(16000):values(), 1
      while math.abs(samples[onset]) < 0.3 do
        onset = onset + 1
      end
      assert.near(1, onset / 8000, 0.02)
    end
    local cues = media.subtitles(mkv, media.probe({ mkv })[1].subtitles[1].index)
    assert.same({ { start = 1, stop = 1.5, text = "Now" } }, cues)
  end)
end)
