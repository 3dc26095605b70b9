local base = require("moonreel.native.base")
local blocks = require("moonreel.audio.blocks")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local sounds = require("spec.support.sounds")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

-- A voice is a buzz that goes from one vowel to the other; music is a steady chord.
local function voice(seconds, pitch, seed)
  local random = base.random(seed)
  return sounds.of(seconds, function(time)
    local vowel = math.floor(time * 6) % 2 == 0 and 3 or 7
    local phase = 2 * math.pi * pitch * time
    return 0.1 * math.sin(phase) + 0.1 * math.sin(vowel * phase) + 0.01 * random:normal()
  end)
end

local function chord(seconds, seed)
  local random = base.random(seed)
  return sounds.of(seconds, function(time)
    return 0.1 * (math.sin(3000 * time) + math.sin(4500 * time)) + 0.01 * random:normal()
  end)
end

local function written(parts)
  return sounds.write(support.path("sound.wav"), base.stack(parts))
end

describe("the segmenter", function()
  local MALE, FEMALE, CHILD = 100, 200, 380
  local segmenter, programme

  setup(function()
    local lesson =
      written { voice(3, MALE, 1), voice(3, FEMALE, 2), voice(3, CHILD, 3), chord(3, 4) }
    local function spans(...)
      return tables.map({ ... }, function(label, index)
        return { file = lesson, label = label, start = 3 * index - 3, ["end"] = 3 * index }
      end)
    end
    local csv = "File;Label;Start;End;Split\r\nsound.wav;Male;0;0:03;train\r\nsound.wav;female;3;6;\r\n"
      .. "sound.wav;child;6,0;9;train\r\nmissing.wav;robot;;;test\r\n"
    files.write(files.parent(lesson) .. "/gender.csv", csv)
    segmenter = mr.audio.train({
      speech = spans("speech", "speech", "speech", "music"),
      background = spans("clean", "clean", "clean", "music"),
      gender = files.parent(lesson) .. "/gender.csv",
      speaker = spans("adam", "eve", "abel"),
    }, { steps = 60 })
    programme = written {
      voice(4, MALE, 5),
      voice(3, FEMALE, 6),
      voice(3, MALE, 7),
      chord(4, 8),
      base.filled(48000, 1, 0),
      voice(3, CHILD, 9),
    }
  end)

  local function fields(segments, name)
    return tables.map(segments, function(segment)
      return segment[name] or false
    end)
  end

  it("finds the changes, classifies the segments and clusters the speakers", function()
    local segments = segmenter:segment(programme)
    support.assert_close({ 4, 7, 10, 14, 17, 20 }, tables.pluck(segments, "stop"), 0.1)
    assert.same(
      { "speech", "speech", "speech", "music", false, "speech" },
      fields(segments, "speech")
    )
    assert.same(
      { "clean", "clean", "clean", "music", false, "clean" },
      fields(segments, "background")
    )
    assert.same({ "male", "female", "male", false, false, "child" }, fields(segments, "gender"))
    assert.same({ "adam", "eve", "adam", false, false, "abel" }, fields(segments, "speaker"))
    assert.same({ 1, 2, 1, false, false, 3 }, fields(segments, "cluster"))
    local gender = segments[1].probabilities.gender
    assert.near(1, gender.male + gender.female + gender.child, 1e-9)
  end)

  it("clusters only within a gender", function()
    assert.same(
      { 1, 2, 1, false, false, 3 },
      fields(segmenter:segment(programme, { threshold = 1e6 }), "cluster")
    )
    assert.equal(
      1,
      #tables.keys(
        tables.invert(tables.pluck(mr.audio.segment(programme, { threshold = 1e6 }), "cluster"))
      )
    )
  end)

  it("reads a long recording in blocks that equal the whole", function()
    local low, high = sounds.hum(29.8, 400, 1), sounds.hum(16, 1500, 2)
    local parts, path = {}, written { low, high, low }
    blocks(path, false, function(block)
      parts[#parts + 1] = block.plp
    end)
    assert.equal(3, #parts)
    assert.equal(mr.audio.plp(base.stack { low, high, low }), base.stack(parts))
    local segments = mr.audio.segment(path)
    support.assert_close({ 29.8, 45.8, 75.6 }, tables.pluck(segments, "stop"), 0.05)
    assert.same({ 1, 2, 1 }, tables.pluck(segments, "cluster"))
  end)

  it("takes a very short recording as one segment", function()
    assert.equal(1, #segmenter:segment(written { voice(0.001, MALE, 1) }))
  end)

  it("is saved and loaded", function()
    local path = support.path("voices.segmenter")
    segmenter:save(path)
    assert.same(segmenter:classify(programme), mr.audio.load(path):classify(programme))
  end)

  it("gives four concepts, which score new shots and travel in a lexicon", function()
    local c <close> = mr.open(support.path("test.reel"), { create = true })
    c:index(programme)
    assert.same(
      { "child-voice", "dialogue", "female-voice", "music" },
      mr.audio.add_concepts(c, segmenter)
    )
    c:index(written { voice(5, FEMALE, 10) })
    c:index(written { base.filled(16000, 1, 0) })
    local function scores(of, position)
      return tables.map(of:concepts(), function(concept)
        return of:concept(concept.name):get(of:shot(position).id)
      end)
    end
    support.assert_close({ 3 / 20, 2 * 6 / 20, 3 / 20, 4 / 20 }, scores(c, 1), 0.03)
    support.assert_close({ 0, 0, 1, 0 }, scores(c, 2), 0.25)
    assert.same({}, scores(c, 3))

    local other <close> = mr.open(support.path("other.reel"), { create = true })
    local lexicon = support.path("voices.lexicon")
    c:export_lexicon(lexicon)
    other:index(programme)
    other:import_lexicon(lexicon)
    assert.same(scores(c, 1), scores(other, 1))
  end)

  it("explains what is wrong with labels and options", function()
    local function refuses(text, component, ...)
      support.raises(text, mr.audio.train, { [component] = { ... } })
    end
    local first, silent =
      { file = programme, label = "a" }, { file = programme, label = "b", start = 15, ["end"] = 16 }
    refuses("gender", "gendre", first)
    refuses("from 2 to", "gender", first)
    refuses("must be 'speech'", "speech", first, silent)
    refuses("'b' is silent", "gender", first, silent)
    refuses(
      "row 2 of the labels: nowhere.wav",
      "gender",
      first,
      { file = "nowhere.wav", label = "b" }
    )
    refuses("lasts only 20.0 seconds", "gender", { file = programme, label = "b", start = 30 })
    support.raises("penalty", mr.audio.segment, programme, { penalti = 2 })
    support.raises("must be a collection", mr.audio.add_concepts, segmenter)
  end)
end)
