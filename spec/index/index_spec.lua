local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local lfs = require("lfs")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function ids(c)
  local listed = {}
  for shot in c:shots() do
    listed[#listed + 1] = shot.id .. " " .. files.name(shot.file)
  end
  return listed
end

local function rows_of(c, file)
  for _, video in ipairs(c:videos()) do
    if files.name(video.path) == file then
      return c:feature("tiny"):rows(tables.pluck(c:shots_of(video.number), "position"))
    end
  end
end

local ALL = {
  "shot1_1 a.mp4",
  "shot1_2 a.mp4",
  "shot2_1 b.mp4",
  "shot2_2 b.mp4",
  "shot2_3 b.mp4",
  "shot3_1 c.mp4",
}

-- Runs `work` while the scanner passes each event through `change`.
local function with_events(change, work)
  local media = require("moonreel.media")
  local scan = media.scan
  media.scan = function(...)
    local scanner = scan(...)
    return setmetatable({
      next = function()
        local event = scanner:next()
        return event and change(event)
      end,
    }, {
      __close = function()
        local _ <close> = scanner
      end,
    })
  end
  local results = table.pack(pcall(work))
  media.scan = scan
  return table.unpack(results)
end

describe("index", function()
  it("numbers files in sorted order and stores their shots", function()
    local c, _, report = footage.collection()
    assert.same(ALL, ids(c))
    assert.same({ 3, 6, {} }, { report.videos, report.shots, report.refused })
    local shot = c:shot("shot2_2")
    assert.same({ 12, 23, 4 }, { shot.first_frame, shot.last_frame, shot.position })
    assert.near(1, shot.start, 1e-9)
    assert.equal("\xFF\xD8", c:thumbnail("shot2_2"):sub(1, 2))
    assert.equal(6, c:feature("tiny"):rows():rows())
  end)

  it("skips what is done and picks up what is new", function()
    local c, folder = footage.collection()
    local before = c:feature("tiny")
    footage.video(folder .. "/0.mp4", { 3, 4, 1 })
    local report = c:index(folder)
    assert.same({ 1, 3 }, { report.videos, report.known })
    assert.equal("shot4_1 0.mp4", ids(c)[7])
    assert.equal(before.fingerprint, c:feature("tiny").fingerprint)
    assert.equal(rows_of(c, "b.mp4"), rows_of(c, "0.mp4"))
    assert.equal(0, c:index(folder).videos)
  end)

  it("names a bad file, goes on, and keeps its number for it", function()
    local folder = footage.folder()
    files.write(folder .. "/b.mp4", "not a video")
    files.write(folder .. "/notes.txt", "passed over")
    local c, _, report = footage.collection(folder)
    assert.same({ folder .. "/b.mp4" }, tables.pluck(report.refused, "path"))
    assert.same({ ALL[1], ALL[2], ALL[6] }, ids(c))
    footage.video(folder .. "/b.mp4", { 3, 4, 1 })
    c:index(folder)
    assert.equal("shot2_3 b.mp4", ids(c)[6])
  end)

  it("keeps nothing of a video that fails part of the way", function()
    local folder = footage.folder()
    local many = {}
    for index = 1, 20 do
      many[index] = index % 2 + 1
    end
    footage.video(folder .. "/b.mp4", many)
    local _, c = with_events(function(event)
      local fails = event.job == 2 and event.type == "end"
      return fails and { job = 2, type = "error", message = "worn out" } or event
    end, function()
      return footage.collection(folder)
    end)
    assert.same({ ALL[1], ALL[2], ALL[6] }, ids(c))
    assert.equal(3, c:feature("tiny"):segments()[1].values:rows())
    local kept = rows_of(c, "c.mp4")
    c:index(footage.video(folder .. "/d.mp4", { 5 }))
    assert.equal(kept, rows_of(c, "d.mp4"))
  end)

  it("keeps whole videos when interrupted, and resumes to the same result", function()
    local whole, folder = footage.collection()
    local c = mr.open(support.path("stopped.reel"), { create = true })
    local finished, problem = with_events(function(event)
      if event.job == 2 and event.first_frame == 24 then error("interrupted", 0) end
      return event
    end, function()
      c:index(folder, { features = { footage.TINY } })
    end)
    assert.same({ false, "interrupted" }, { finished, problem })
    assert.same({ ALL[1], ALL[2] }, ids(c))
    c:index()
    assert.same(ALL, ids(c))
    assert.equal(whole:feature("tiny"):rows(), c:feature("tiny"):rows())
  end)

  it("gives the same result on one thread", function()
    local c, folder = footage.collection()
    local single = support.with_threads(1, function()
      return footage.collection(folder)
    end)
    assert.equal(c:feature("tiny"):rows(), single:feature("tiny"):rows())
  end)

  it("makes each file one shot on request", function()
    assert.equal(3, #footage.collection(nil, { whole = true }))
  end)

  it("follows moved files, replaces changed ones and prunes missing ones", function()
    local c, folder = footage.collection()
    local kept, moved = rows_of(c, "c.mp4"), support.path()
    os.rename(folder .. "/c.mp4", moved .. "/c.mp4")
    lfs.touch(folder .. "/b.mp4", 1000, 1000)
    assert.equal(0, c:index({ folder, moved }).videos)
    assert.equal(moved .. "/c.mp4", c:shot("shot3_1").file)

    footage.video(folder .. "/a.mp4", { 5 })
    os.remove(folder .. "/b.mp4")
    local said, report = support.logged(function()
      return c:index(folder, { prune = true })
    end)
    assert.matches("a.mp4 has changed", said, 1, true)
    assert.equal(1, report.removed)
    assert.same({ "shot3_1 c.mp4", "shot4_1 a.mp4" }, ids(c))
    assert.equal(kept, rows_of(c, "c.mp4"))
    assert.equal(kept, rows_of(c, "a.mp4"))
  end)

  it("adds a feature without redoing the others", function()
    local c, folder = footage.collection()
    local other = tables.merge(footage.TINY, { name = "other", size = 64, extra_frames = 2 })
    local stored = c:feature("tiny"):segments()[1].values_file
    c:index(nil, { features = { other } })
    assert.same({ stored }, tables.pluck(c:feature("tiny"):segments(), "values_file"))
    local together = footage.collection(folder, { features = { footage.TINY, other } })
    for _, name in ipairs { "tiny", "other" } do
      assert.equal(
        together:feature(name):segments()[1].values,
        c:feature(name):segments()[1].values
      )
    end
    local frames = {}
    for _, positions in c:feature("other"):blocks { rows = 4 } do
      frames[#frames + 1] = positions:values()
    end
    assert.same({ { 1, 1, 1, 2, 2, 2 }, { 3, 3, 3, 4, 4, 4 }, { 5, 5, 5, 6, 6, 6 } }, frames)
  end)

  it("leaves a feature as it is when its name or its group is asked for", function()
    local name = "binary-patterns-cross"
    local recipe = require("moonreel.index.presets").recipe(name, { weight = 0.7, size = 32 })
    local c = footage.collection(nil, { features = { recipe } })
    local before = c:feature(name).fingerprint
    c:index(nil, { features = { "global-pool", name } })
    assert.equal(104, #c:features())
    assert.equal(before, c:feature(name).fingerprint)
  end)

  it("says when codebooks are outgrown, and keeps the old ones for their detectors", function()
    local folder = support.path()
    footage.video(folder .. "/first.mp4", { 5 })
    local c = footage.collection(folder)
    local old = c:feature("tiny")
    c:save_detectors { concepts = { { name = "old" } }, features = { old }, blocks = {} }
    for index = 1, 9 do
      footage.video(("%s/%d.mp4"):format(folder, index), { 1, 2 })
    end
    assert.matches(
      "--relearn",
      support.logged(function()
        c:index(folder)
      end),
      1,
      true
    )
    c:index(nil, { relearn = true })
    assert.not_equal(old.fingerprint, c:feature("tiny").fingerprint)
    assert.equal(19, c:feature("tiny"):rows():rows())
    assert.equal(old.fingerprint, c:detector_sets()[1].features[1].fingerprint)
    c:save_detectors { concepts = { { name = "old" } }, features = c:features(), blocks = {} }
    assert.equal(1, #c:feature_versions())
  end)

  it("shares codebooks between collections", function()
    local c, path = footage.collection(), support.path("shared.codebooks")
    c:export_codebooks(path)
    local other = mr.open(support.path("other.reel"), { create = true })
    other:index(footage.video(support.path("c.mp4"), { 5 }), { codebooks = path })
    assert.equal(c:feature("tiny").fingerprint, other:feature("tiny").fingerprint)
    assert.equal(rows_of(c, "c.mp4"), rows_of(other, "c.mp4"))
  end)

  it("joins the small segments of many runs", function()
    local c, folder = footage.collection()
    for index = 1, 5 do
      c:index(footage.video(("%s/%d.mp4"):format(folder, index), { 5 }))
    end
    assert(#c:feature("tiny"):segments() <= 2)
    assert.equal(rows_of(c, "c.mp4"), rows_of(c, "5.mp4"))
    assert.equal(11, c:feature("tiny"):compact().positions:rows())
  end)

  it("refuses a second writer, and misspelt options", function()
    local c, folder = footage.collection()
    c:writing(function()
      support.raises("another process is writing", c.index, mr.open(c.path), folder)
    end)
    support.raises("did you mean 'preset'", c.index, c, folder, { prest = "fast" })
  end)
end)

describe("indexing again", function()
  it("says that --whole comes too late, and names a bad subtitle file once", function()
    local c, folder = footage.collection()
    files.write(folder .. "/b.srt", "1\n00:00:01,000 --> 00:00:02,000\ncaf\xE9\n")
    local _, messages = support.moonreel("index", c.path, folder, "--whole")
    assert.matches("already cut into shots", messages)
    assert.matches("warning: [^:]*/b.srt: line 3: not UTF%-8", messages)
  end)
end)
