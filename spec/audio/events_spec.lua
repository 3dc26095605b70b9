local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local mr = require("moonreel")
local sounds = require("spec.support.sounds")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function indexed(paths, opts)
  local c = mr.open(support.path("test.reel"), { create = true })
  c:index(paths, opts)
  return c
end

describe("sound events", function()
  local effects, clips, lexicon = support.path(), support.path(), support.path("hums.lexicon")
  local effect_labels, clip_labels = {}, nil

  local function assert_tells_hums(c, concept)
    for position, row in ipairs(clip_labels) do
      assert.equal(row.label == "low", c:concept(concept):get(c:shot(position).id) > 0.5)
    end
  end

  setup(function()
    for index = 1, 12 do
      local path, low = ("%s/%02d.wav"):format(effects, index), index <= 6
      sounds.write(path, sounds.burst((low and 450 or 2300) + 30 * index, 100 + index))
      effect_labels[index] = { file = path, label = low and "low" or "high" }
    end
    clip_labels = sounds.hum_videos(clips, 12)
    footage.video(clips .. "/silent.mp4", { 1 })
    local c <close> = indexed(effects)
    assert.equal(1, c:learn(effect_labels).accuracy)
    c:export_lexicon(lexicon)
  end)

  it("are carried from sounds to videos by a lexicon, and are absent without sound", function()
    local c <close> = indexed(clips, { features = { footage.TINY }, whole = true })
    local facts = "SELECT path, kind, bytes, digest, duration, frames, width, has_audio FROM videos"
    local before = c.db:rows(facts)
    c:import_lexicon(lexicon)
    assert_tells_hums(c, "low")
    assert.is_nil(c:concept("low"):get(c:shot(13).id))
    assert.same(before, c.db:rows(facts))
    c:index(effect_labels[1].file)
    assert.is_true(c:concept("low"):get(c:shot(14).id) > 0.5)
  end)

  it("can be learnt from the pooled scores of windows", function()
    local c <close> = indexed(effects, { features = { "audio-windows" } })
    assert.is_true(c:feature("audio-windows"):segments()[1].values:rows() >= 3 * #c)
    assert.equal(1, c:learn(effect_labels).accuracy)
  end)

  it("give the audio kernel the largest weight where only generated sound differs", function()
    local c <close> = indexed(clips, { features = { footage.TINY, "audio" }, whole = true })
    local jack = dofile("scripts/runs/mediamill-jack.lua")
    assert.matches("; audio [%d.]+, tiny", c:learn(clip_labels, jack).concepts[1].chosen)
    assert.is_number(c:concept("low"):get(c:shot(13).id))

    c:import_lexicon(lexicon, { prefix = "heard-" })
    local vector = mr.audio.concept_vector(c)
    assert.same({ 2, 12 }, { vector.dims, vector:positions():rows() })
    assert.near(c:concept("heard-low"):get(c:shot(3).id), vector:rows({ 3 }):get(1, 2), 1e-6)
    local function selected(kind)
      return tables.invert(require("moonreel.concepts.features").select(c, kind))
    end
    assert.is_nil(selected("visual")[c:feature("audio-concepts")])
    local run = tables.merge(jack, { features = { "tiny", "audio-concepts" } })
    assert.matches("audio%-concepts [%d.]+, tiny", c:learn(clip_labels, run).concepts[1].chosen)
  end)

  it("are learnt from a mixed collection without taking silence for a class", function()
    local folder, labels = support.path(), tables.extend({}, clip_labels)
    for index = 1, 4 do
      local path = footage.video(("%s/mute%d.mp4"):format(folder, index), { 1 })
      labels[#labels + 1] = { file = path, label = "high" }
    end
    local c <close> = indexed(clips, { features = { footage.TINY, "audio" }, whole = true })
    c:index(folder)
    assert.is_true(c:learn(labels).mean_ap > 0.9)
    assert.is_number(c:concept("high"):get(c:shot(#c).id))
    c:learn(labels, { features = "audio" })
    assert_tells_hums(c, "low")
    assert.is_nil(c:concept("high"):get(c:shot(#c).id))
  end)

  it("are described the same later and on other threads", function()
    local c <close> = indexed(clips, { features = { "audio" }, whole = true })
    local other <close> = indexed(clips, { features = {}, whole = true })
    support.with_threads(3, function()
      other:index(nil, { features = { "audio" }, extra_frames = 4 })
    end)
    assert.equal(c:feature("audio").fingerprint, other:feature("audio").fingerprint)
    assert.equal(c:feature("audio"):rows(), other:feature("audio"):rows())
  end)

  it("describe imported shots by their own times, also beside supplied key frames", function()
    local tracks = { mr.matrix.stack { sounds.burst(500, 1), sounds.burst(2500, 2) } }
    local folder, frames = support.path(), support.path()
    local video = sounds.videos(folder, tracks, 2)[1]
    files.write(frames .. "/shot001_1_RKF.png", mr.media.png(mr.media.frame(video)))
    for _, supplied in ipairs { { videos = folder }, { videos = folder, key_frames = frames } } do
      local c <close> = mr.open(support.path("test.reel"), { create = true })
      c:import_shots(support.write("001.msb", "0 4\n5 9\n"), tables.merge(supplied, { fps = 5 }))
      c:index(nil, { features = { footage.TINY, "audio" } })
      c:import_lexicon(lexicon)
      assert.is_true(c:concept("low"):get("shot001_1") > 0.5)
      assert.is_true(c:concept("low"):get("shot001_2") < 0.5)
    end
  end)

  it("wait until a collection has sound", function()
    local c <close> = indexed(clips .. "/silent.mp4", { features = { "audio" } })
    assert.same({}, c:features())
    c:index(clip_labels[1].file)
    assert.same({ 2 }, c:feature("audio"):positions():values())
  end)

  it("are searched for by an example sound", function()
    local c <close> = indexed(clips, { features = { footage.TINY, "audio" }, whole = true })
    for _, id in ipairs(c:like(effect_labels[12].file):ids(6)) do
      assert.equal("high", clip_labels[c:shot(id).position].label)
    end
    local quiet = sounds.write(support.path("quiet.wav"), mr.matrix.filled(16000, 1, 0))
    support.raises("it is silent", c.like, c, quiet)
  end)

  support.with_data("esc10", function(folder)
    it("reach an accuracy of 0.8 on ESC-10 with the defaults", function()
      local c <close> = indexed(folder)
      assert.is_true(c:learn(folder .. "/labels.csv").accuracy >= 0.8)
    end)
  end)

  it("take no more memory for a longer recording", function()
    local function peak(minutes)
      local path = support.path("long.flac")
      local source = ("sine=r=16000:d=%d"):format(60 * minutes)
      support.execute { "ffmpeg", "-f", "lavfi", "-i", source, "-compression_level", "0", path }
      local script = [[
        require("moonreel.native.audio").listen({ arg[1] }, { require("moonreel").matrix.new({ 0, 1e6 }, "f64") }, 0)
        print(require("moonreel.native.base").peak_memory())]]
      return tonumber((support.moonreel("run", support.write("listen.lua", script), path)))
    end
    assert.is_true(peak(10) - peak(1) < 4e6) -- the samples alone would be 35 MB
  end)
end)
