-- What needs real media: frames, new shots, lexicons, folders of examples and colour.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local judged = require("spec.support.judged")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local SIZE, random = 64, base.random(1)

-- Noisy stripes that run one way, with `paint` giving each pixel's colour from its grey level.
local function write_stripes(path, across, paint)
  local pixels, period = {}, 3 + random:integer(3)
  for at = 0, SIZE * SIZE - 1 do
    local grey = (across and at // SIZE or at % SIZE) // period % 2 * 120 + 40 + random:integer(30)
    pixels[at + 1] = paint and string.char(paint(grey, at // SIZE)) or string.char(grey):rep(3)
  end
  files.make_folder(files.parent(path))
  files.write(path, mr.media.png(base.image(SIZE, SIZE, table.concat(pixels))))
end

local function stripes(count)
  local folder, rows = support.path(), {}
  for index = 1, count do
    local label = index % 2 == 0 and "across" or "down"
    rows[index] = { file = ("%s/%d.png"):format(label, index), label = label }
    write_stripes(folder .. "/" .. rows[index].file, label == "across")
  end
  return folder, rows
end

local function assert_tells_stripes(c, name)
  local scores = c:concept(name)
  for shot in c:shots() do
    assert.equal(shot.file:find("/across/") ~= nil, scores:get(shot.id) > 0.5)
  end
end

describe("detectors on pictures", function()
  local folder, rows = stripes(12)
  local c = footage.collection(folder)
  local OTHER_CODEBOOK = { features = { tables.merge(footage.TINY, { seed = 2 }) } }
  c:learn(rows)

  it("score the shots that are indexed later, and pictures from outside", function()
    local before = judged.scores(c, "across")
    c:index((stripes(2)))
    assert.same(before, table.move(judged.scores(c, "across"), 1, 12, 1, {}))
    assert_tells_stripes(c, "across")
    local apply, set = require("moonreel.concepts.apply"), c:detector_sets()[1]
    local applied = apply(set, { c:feature("tiny"):rows { 13, 14 } })
    assert.near(judged.scores(c, "down")[14], applied:get(2, 2), 1e-6)
  end)

  it("travel in a lexicon, which computes its own features", function()
    local path = support.path("stripes.lexicon")
    mr.concepts.black_and_white(c)
    assert.equal(0, select(3, support.moonreel("export", c.path, "lexicon", path)))
    local other = footage.collection(c:shot(13).file:match("^(.*)/[^/]*/"), OTHER_CODEBOOK)
    local own = other:feature("tiny").fingerprint
    assert.equal(0, select(3, support.moonreel("import", other.path, "lexicon", path)))
    assert.same({ "across", "black-and-white", "down" }, tables.pluck(other:concepts(), "name"))
    support.assert_close(
      table.move(judged.scores(c, "down"), 13, 14, 1, {}),
      judged.scores(other, "down"),
      1e-5
    )
    assert.equal(own, other:feature("tiny").fingerprint)
    support.raises("already has a concept 'across'", other.import_lexicon, other, path)
    other:import_lexicon(path, { prefix = "web " })
    other:index((stripes(4)))
    assert_tells_stripes(other, "web across")
  end)

  it("refuse a lexicon that is damaged, or names code", function()
    local path = support.path("good.lexicon")
    c:export_lexicon(path, { concepts = { "down" } })
    support.raises(
      "cut short",
      c.import_lexicon,
      c,
      support.write("short", support.read(path):sub(1, -9))
    )
    local content = bundle.load(path, "lexicon")
    content.detectors.children[1].kind = "../../os"
    bundle.save(path .. "2", "lexicon", content)
    support.raises("unknown kind of detector", c.import_lexicon, c, path .. "2", { prefix = "x" })
  end)

  it("learn from a folder of examples from elsewhere", function()
    local target_folder, target_rows = stripes(8)
    local target = footage.collection(target_folder, OTHER_CODEBOOK)
    local report =
      target:learn(target_rows, dofile("scripts/runs/ibm-cross-domain.lua")(target, folder))
    assert.equal(1, report.mean_ap)
    assert.equal(1, #target:feature_versions())
    local run = { method = "cross-domain", source = folder .. "/down" }
    support.raises("two or more subfolders", target.learn, target, target_rows, run)
  end)

  it("tell black-and-white, tinted or not, from colour", function()
    local pictures = support.path()
    write_stripes(pictures .. "/1-grey.png")
    write_stripes(pictures .. "/2-sepia.png", false, function(grey)
      return grey + grey // 10, grey, grey - grey // 7
    end)
    write_stripes(pictures .. "/3-muted.png", false, function(grey, y)
      return grey + (y < 32 and 15 or -15), grey, grey
    end)
    local shown = footage.collection(pictures)
    mr.concepts.black_and_white(shown)
    local scores = judged.scores(shown, "black-and-white")
    assert(scores[1] > 0.99 and scores[2] > 0.5 and scores[3] < 0.1, table.concat(scores, " "))
  end)

  it("take the MAX or the AVG of a shot's frames", function()
    local videos, labels = support.path(), {}
    for index, scenes in ipairs { { 1 }, { 2 }, { 3 }, { 4 }, { 5 }, { 6 }, { 2, 4, 1 } } do
      footage.video(("%s/%d.mp4"):format(videos, index), scenes)
      labels[index] = index < 7
          and { file = index .. ".mp4", label = index % 2 == 0 and "bars" or "other" }
        or nil
    end
    local clips = footage.collection(videos, { whole = true, extra_frames = 2 })
    local Shots, runs = require("moonreel.concepts.shots"), require("moonreel.concepts.runs")
    local node = runs.from_data(mr.concepts.train(clips, labels, { frames = "max" }).detectors)
    local frames = node.model:score(clips:feature("tiny"):segments()[1].values:slice(19, 21))
    local each = tables.map(frames:columns({ 1 }):values(), function(probability)
      return math.log(probability / (1 - probability))
    end)
    local function pooled(pool)
      local changed = tables.merge(node, { sigmoid = false, pools = { pool, pool } })
      return runs.score(changed, Shots.of(clips, base.sequence(7, 7))):get(1, 1)
    end
    assert.same({ 2, 2 }, node.pools)
    assert.near((each[1] + each[2] + each[3]) / 3, pooled(1), 1e-4)
    assert.near(math.max(table.unpack(each)), pooled(2), 1e-4)
    assert(pooled(2) > pooled(1))
    assert.matches("of frames$", clips:learn(labels, { frames = "best" }).concepts[1].chosen)
  end)
end)
