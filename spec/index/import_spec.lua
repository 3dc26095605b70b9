local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function new_collection()
  return mr.open(support.path("c.reel"), { create = true })
end

local function shots_of(c, ...)
  local lines = {}
  for shot in c:shots() do
    lines[#lines + 1] = table.concat(
      tables.map({ ... }, function(field)
        return type(shot[field]) == "number" and ("%.4g"):format(shot[field])
          or tostring(shot[field])
      end),
      " "
    )
  end
  return lines
end

local MPEG7 = [[
<?xml version="1.0"?>
<Mpeg7 xmlns="urn:mpeg:mpeg7:schema:2001"><Video id="TRECVID_7">
<MediaLocator><MediaUri>b.mpg</MediaUri></MediaLocator>
<MediaTime><MediaTimePoint>T00:00:00:0F12</MediaTimePoint><MediaDuration>PT3S</MediaDuration></MediaTime>
<TemporalDecomposition>
<VideoSegment id="shot7_1"><MediaTime><MediaTimePoint>T00:00:00:0F12</MediaTimePoint>
<MediaDuration>PT00H00M01S6N12F</MediaDuration></MediaTime>
<TemporalDecomposition><VideoSegment id="shot7_1_RKF"><MediaTime>
<MediaTimePoint>T00:00:01:3F12</MediaTimePoint></MediaTime></VideoSegment></TemporalDecomposition>
</VideoSegment>
<VideoSegment id="shot7_2"><MediaTime><MediaTimePoint>T00:00:01:6F12</MediaTimePoint>
<MediaDuration>PT1S6N12F</MediaDuration></MediaTime></VideoSegment>
</TemporalDecomposition></Video></Mpeg7>
]]

describe("a master shot reference", function()
  local FORMATS = {
    ["b.msb"] = "b.mp4 master shots\r\nstartframe\r\n0 17\r\n\r\n18 35\r\n",
    ["b.tsv"] = "startframe\tstarttime\tendframe\tendtime\n0\t0.0\t17\t1.5\n18\t1.5\t35\t3.0\n",
    ["b-Scenes.csv"] = "Timecode List:,00:00:01.500\n"
      .. "Scene Number,Start Frame,Start Time (seconds),End Frame,End Time (seconds),Length (frames)\n"
      .. "1,1,0.000,18,1.500,18\n2,19,1.500,36,3.000,18\n",
    ["b.csv"] = "Start;End\n0;1,5\n1,5;3\n",
  }
  for name, content in pairs(FORMATS) do
    it("cuts its video as " .. name .. " says", function()
      local c = new_collection()
      c:import_shots(support.write(name, content), { videos = footage.folder() })
      c:index(nil, { features = { footage.TINY } })
      local expected = { "shotb_1 0 17 0 1.5", "shotb_2 18 35 1.5 3" }
      assert.same(expected, shots_of(c, "id", "first_frame", "last_frame", "start", "stop"))
      assert.equal(2, c:feature("tiny"):rows():rows())
      assert.is_string(c:thumbnail("shotb_2"))
    end)
  end

  it("keeps MPEG-7's ids and key frames, and never reuses its numbers", function()
    local c, folder = new_collection(), footage.folder()
    c:import_shots(support.write("7.mp7.xml", MPEG7), { videos = folder })
    c:index(folder, { features = { footage.TINY } })
    local expected = { "shot7_1", "shot7_2", "shot8_1", "shot8_2", "shot9_1" }
    assert.same(expected, shots_of(c, "id"))
    assert.near(1.25, c:shot("shot7_1").key_time, 1e-6)
  end)

  it("reads back what export wrote", function()
    local source, folder = footage.collection()
    local table_path =
      support.write("shots.csv", (support.moonreel("export", source.path, "shots")))
    local c = new_collection()
    c:import_shots(table_path, { videos = folder })
    source:export_codebooks(folder .. "/words")
    c:index(nil, { codebooks = folder .. "/words" })
    local fields = { "id", "file", "start", "stop", "first_frame", "last_frame" }
    assert.same(shots_of(source, table.unpack(fields)), shots_of(c, table.unpack(fields)))
    assert.is_true(source:feature("tiny"):rows() == c:feature("tiny"):rows())
  end)

  it("takes features from supplied key frames, the representative one first", function()
    local video, frames = footage.video(support.path("v.mp4"), { 1, 2, 3 }), support.path()
    for name, time in pairs { shot5_1_RKF = 0.5, shot5_1_NRKF_1 = 1.5, shot5_2_RKF = 1.5 } do
      files.write(
        ("%s/%s.png"):format(frames, name),
        mr.media.png(mr.media.frame(video, { time = time }))
      )
    end
    local c = new_collection()
    local reference = support.write("5.csv", "0,9\n10,19\n20,29\n")
    assert.equal(3, c:import_shots(reference, { key_frames = frames, fps = 10 }).key_frames)
    c:index(nil, { features = { footage.TINY }, extra_frames = 2, prune = true })
    local rows, positions = c:feature("tiny"):blocks()()
    assert.same({ 1, 1, 2 }, positions:values())
    assert.same(rows:row(2), rows:row(3))
    assert.are_not.same(rows:row(1), rows:row(2))
    assert.same({}, c:check().absent)
  end)

  it("can be imported twice, and gain its videos later", function()
    local c, reference = new_collection(), support.write("b.msb", "0 17\n18 35\n")
    support.raises("b.msb:1: gives frames but no times", c.import_shots, c, reference)
    c:import_shots(reference, { fps = 25 })
    c:index(nil, { features = { footage.TINY } })
    assert.equal(1, c:import_shots(reference, { videos = footage.folder() }).known)
    assert.equal(1, c:index().described)
    assert.same({ "shotb_1 1.5", "shotb_2 3" }, shots_of(c, "id", "stop"))
    assert.equal(2, c:feature("tiny"):rows():rows())
  end)

  it("keeps its video from being cut again under other ids", function()
    local c = new_collection()
    c:import_shots(support.write("b.msb", "0 17\n18 35\n"), { fps = 12 })
    local refused = c:index(footage.folder(), { features = { footage.TINY } }).refused
    assert.same({ 1, "b.mp4" }, { #refused, files.name(refused[1].path) })
    assert.matches("--videos", refused[1].problem, 1, true)
  end)

  it("is refused whole, by file and line", function()
    local c = new_collection()
    for content, message in pairs {
      ["0 9\n5 20\n"] = "1.msb:2: starts before the shot above it ends",
      ["0 9\n10\n20 30\n"] = "1.msb:2: expected a first and a last frame",
      ["9 3\n"] = "1.msb:1: frames 9 to 3",
      ["shot,start,end\na,0,1\na,1,2\n"] = "1.msb:3: there is another shot a",
      ["nothing\n"] = "no header row",
      ["shot,file,start,end\na,v.mp4,0,1\nTotal,,0,1\n"] = "1.msb:3: name the file of every shot",
      ["first_frame;last_frame\n0;1.000\n"] = "1.msb:2: last_frame is '1.000'; write a frame with",
      ['start,end\n0,"1,204"\n'] = "1.msb:2: end is '1,204', which could be thousands",
    } do
      support.raises(message, c.import_shots, c, support.write("1.msb", content), { fps = 25 })
    end
    assert.equal(0, #c)
  end)

  support.with_data("trecvid", function(data)
    it("gives TRECVID's ids", function()
      local c = new_collection()
      c:import_shots(data .. "/shots", { fps = 29.97 })
      assert.equal(873, #c)
      assert.equal(34, c:shot("shot39238_2").first_frame)
    end)
  end)
end)

describe("imported scores", function()
  local function three_shots()
    local c = new_collection()
    c:import_shots(support.write("1.msb", "0 9\n10 19\n20 29\n"), { fps = 10 })
    return c
  end

  it("come from either kind of table, or from a matrix", function()
    local c = three_shots()
    c:import_scores(support.write("wide.csv", "Shot;Boat Ship;dog\nshot1_3;0,5;1\nshot1_1;0,25;\n"))
    c:import_scores(
      support.write("long.csv", "shot,concept,score\nshot1_2,cat,-2\n"),
      { raw = true }
    )
    c:import_scores(mr.matrix.new { { 1 }, { 3 }, { 2 } }, { concepts = { "sky" }, raw = true })
    assert.same({ shot1_1 = 0.25, shot1_3 = 0.5 }, c:concept("Boat Ship"):totable())
    assert.same({ shot1_3 = 1 }, c:concept("dog"):totable())
    assert.same({ shot1_2 = -2 }, c:concept("cat"):totable())
    assert.same({ shot1_1 = 1, shot1_2 = 3, shot1_3 = 2 }, c:concept("sky"):totable())
  end)

  it("become probabilities, so that two low scores never make a high product", function()
    local c = three_shots()
    local margins = "shot,dog,cat\nshot1_1,-2.5,-3\nshot1_2,1.5,0.5\nshot1_3,,-0.2\n"
    c:import_scores(support.write("margins.csv", margins))
    assert.same({ "shot1_2", "shot1_1" }, c:search("dog and cat", { quiet = true }):ids())
    assert.near(1 / (1 + math.exp(2.5)), c:concept("dog"):get("shot1_1"), 1e-6)
    c:import_scores(mr.matrix.new { { 10 }, { 0 / 0 }, { 80 } }, { concepts = { "sky" } })
    assert.near(0.125, c:concept("sky"):get("shot1_1"), 1e-6)
    c:import_scores(mr.matrix.new { { -50 }, { 41 }, { 40 } }, { concepts = { "sea" } })
    assert.same({ "shot1_2", "shot1_3", "shot1_1" }, c:concept("sea"):ids())
  end)

  it("answer a topic with examples, though there is no feature to compare", function()
    local c, topic = three_shots(), { text = "dogs", examples = { "shot1_1" } }
    c:import_scores(mr.matrix.new { { 0.75 }, { 0.25 }, { 0.5 } }, { concepts = { "dog" } })
    assert.same({ "shot1_1", "shot1_3", "shot1_2" }, c:search(topic, { quiet = true }):ids())
    assert.same({ 0, 0 }, { #mr.search.examples(c, topic), #mr.search.nearest(c, topic) })
    support.raises("no feature that all these examples have", c.like, c, "shot1_1")
    support.raises("neither a shot", mr.search.examples, c, { examples = { "shot9_9" } })
  end)

  it("are read as R, spreadsheets and chats write them", function()
    local c = three_shots()
    local text =
      "```csv\nshot;sky;Sky.\nshot1_1;NA;1\nshot1_2;2,5E-01;\u{2212}1\nshot1_3;0,125;1\n```\n"
    local said = support.logged(function()
      c:import_scores(support.write("s.csv", text), { raw = true })
    end)
    assert.same({ shot1_2 = 0.25, shot1_3 = 0.125 }, c:concept("sky"):totable())
    assert.matches("'sky' and 'Sky.' are taken as two concepts", said, 1, true)
  end)

  it("are refused by file and line", function()
    local c = three_shots()
    local coloured = support.write("s.csv", "shot,\27[32ma\nshot1_1,1\n")
    support.raises("holds a control character", c.import_scores, c, coloured)
    support.raises("s.csv:2: ", c.import_scores, c, support.write("s.csv", "shot,a\nshot9_9,1\n"))
    support.raises(
      "s.csv:2: a is 'high', not a plain number",
      c.import_scores,
      c,
      support.write("s.csv", "shot,a\nshot1_1,high\n")
    )
    support.raises(
      "1 columns, but 0 concepts",
      c.import_scores,
      c,
      mr.matrix.new { { 1 }, { 2 }, { 3 } }
    )
    assert.same({}, c:concepts())
  end)
end)
