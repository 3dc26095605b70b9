local base = require("moonreel.native.base")
local clips = require("spec.native.media.clips")
local media = require("moonreel.media")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("media.scan", function()
  local counter = clips.draw("counter.mp4", clips.counter(100) .. " -crf 1 -g 8 -sc_threshold 0")
  local edited =
    clips.draw("edited.mp4", clips.cuts { 20, 30, 25 } .. ",scale=768:576 -preset ultrafast")

  local function picked(job, extra_frames)
    job.path = job.path or counter
    local shot = media.shots(job, { sizes = { 32 }, extra_frames = extra_frames })[1]
    local numbers = tables.map(shot.frames_at[32], clips.number_on)
    for index, number in ipairs(numbers) do
      assert.near(number / 25, shot.times[index], 1e-9)
    end
    assert.equal(shot.key_frame, numbers[1])
    assert.equal(#numbers, #tables.keys(tables.invert(numbers)))
    return numbers
  end

  it("takes the middle frame, then I-frames on both sides of it", function()
    local numbers = picked({ whole = true }, 10)
    assert.equal(11, #numbers)
    assert.near(49.5, numbers[1], 2)
    local earlier = 0
    for index = 2, 11 do
      assert.equal(0, numbers[index] % 8)
      earlier = earlier + (numbers[index] < numbers[1] and 1 or 0)
    end
    assert.equal(5, earlier)
    assert.same({ table.unpack(numbers, 1, 4) }, picked({ whole = true }, 3))
  end)

  it(
    "spreads other frames over a shot without I-frames, and repeats none in a short one",
    function()
      local path = clips.draw("long_gop.mp4", clips.counter(100) .. " -crf 1 -sc_threshold 0")
      local numbers = picked({ path = path, shots = { { 10, 97 } } }, 10)
      table.sort(numbers)
      for index, number in ipairs(numbers) do
        assert.near(10 + 8 * (index - 0.5), number, 2)
      end
      assert.equal(3, #picked({ shots = { { 9, 11 } } }, 10))
    end
  )

  it("follows given shots and key frames, in frames or seconds", function()
    assert.equal(
      13,
      picked({ shots = { { first_frame = 10, last_frame = 90, key_frame = 13 } } }, 4)[1]
    )
    assert.equal(30, picked({ shots = { { start = 1, stop = 2, key_time = 1.2 } } })[1])
    local timed = { { start = 0.4, stop = 1 }, { start = 2, stop = 60, key_frame = 99 } }
    local shots = media.shots { path = counter, shots = timed }
    assert.same({ 10, 50 }, tables.pluck(shots, "first_frame"))
    assert.same({ 24, 99 }, tables.pluck(shots, "last_frame"))
    assert.equal(99, media.shots({ path = counter, shots = { { 90, 120 } } })[1].last_frame)
  end)

  it("refuses shots that do not fit the video", function()
    for message, shots in pairs {
      ["the list of shots is empty"] = {},
      ["shot 2 is backwards, or overlaps"] = { { 0, 10 }, { 10, 20 } },
      ["shot 2 holds no frame"] = { { 0, 99 }, { 100, 120 } },
      ["shot 1 holds no frame"] = { { start = 5, stop = 6 } },
      ["does not hold its key frame"] = { { 0, 10, key_frame = 11 } },
      ["ends before its key frame"] = { { start = 0, stop = 1, key_frame = 60 } },
      ["stop is required"] = { { start = 0 } },
    } do
      support.raises(message, media.shots, { path = counter, shots = shots })
    end
  end)

  it(
    "gives the same frames whatever the other sizes, the threads or the source of the shots",
    function()
      local function digests(job, sizes, threads)
        return support.with_threads(threads, function()
          return tables.map(media.shots(job, { sizes = sizes, extra_frames = 2 }), function(shot)
            assert.same({ 100, 75 }, { shot.frames_at[100][1]:size() })
            return base.digest(table.concat(tables.map(shot.frames_at[100], media.png)))
          end)
        end)
      end
      local alone = digests(edited, { 100 }, 1)
      assert.equal(3, #alone)
      assert.same(alone, digests(edited, { 700, 100 }, 3))
      assert.same(alone, digests({ path = edited, shots = media.shots(edited) }, { 100 }, 2))
    end
  )

  it("keeps the order of the jobs, each with its own settings", function()
    local image = clips.draw("image.png", clips.CORNERS .. " -frames:v 1")
    local events = clips.events(
      { edited, image, { path = edited, whole = true } },
      { sizes = { 32, 16 } }
    )
    assert.same({ 1, 1, 1, 1, 2, 2, 3, 3 }, tables.pluck(events, "job"))
    assert.same({ 16, 8 }, { events[5].frames_at[16][1]:size() })
    assert.same({ 64, 32 }, { media.decode(events[5].thumbnail):size() })
    assert.same({ 74, 75 }, { events[7].last_frame, events[8].frames })
  end)

  it("can be closed early, and checks its arguments", function()
    local scanner = media.scan { edited, edited, edited }
    scanner:next()
    scanner:close()
    support.raises("closed", scanner.next, scanner)
    support.raises("sizes", media.scan, { edited }, { size = 352 })
    support.raises("at least 1", media.scan, { edited }, { sizes = { 0 } })
    support.raises("at most 8", media.scan, { edited }, { sizes = { 1, 2, 3, 4, 5, 6, 7, 8, 9 } })
    support.raises("file 1", media.scan, { 5 })
  end)
end)
