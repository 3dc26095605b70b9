local footage = require("spec.support.footage")
local invented = require("spec.support.invented")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function srt(...)
  return table.concat(
    tables.map({ ... }, function(text, index)
      return ("%d\n00:00:0%d,100 --> 00:00:0%d,900\n%s\n"):format(index, index - 1, index - 1, text)
    end),
    "\n"
  )
end

local function write(path, content)
  require("moonreel.util.files").write(path, content)
end

local function found(c, text, opts)
  return tables.keys(c:transcript(text, tables.merge({ window = 0 }, opts)):totable())
end

describe("indexing", function()
  it("follows sidecars as they are added, edited and deleted", function()
    local c, folder = footage.collection()
    write(folder .. "/b.en.srt", srt("a cat", "two dogs"))
    c:index(folder)
    assert.same({ "shot2_2" }, found(c, "dog"))
    assert.equal("two dogs", c:said("shot2_2"))
    write(folder .. "/b.en.srt", srt("two dogs", "a cat"))
    c:index(folder)
    assert.same({ "shot2_1" }, found(c, "dog"))
    os.remove(folder .. "/b.en.srt")
    c:index(folder)
    support.raises("has no transcripts", c.transcript, c, "dog")
  end)

  it("reads embedded subtitles in their stated language", function()
    local folder, video = support.path(), footage.video(support.path("a.mp4"), { 1, 2 })
    local subtitles = support.write("a.srt", srt("een kat", "twee honden"))
    support.execute {
      "ffmpeg",
      "-i",
      video,
      "-i",
      subtitles,
      "-c",
      "copy",
      "-metadata:s:s",
      "language=dut",
      folder .. "/a.mkv",
    }
    local c = footage.collection(folder)
    assert.equal("nl", c:transcripts()[1].language)
    assert.same({ "shot1_2" }, found(c, "hond"))
  end)

  it(
    "refuses a sidecar that is not Unicode, which an import with its encoding then reads",
    function()
      local c, folder = footage.collection()
      write(folder .. "/a.srt", srt("un caf\xE9"))
      local refused = c:index(folder).refused[1]
      assert.matches("a.srt: line 3: .*%-%-encoding", refused.path .. ": " .. refused.problem)
      c:import_transcripts(folder .. "/a.srt", { encoding = "windows-1252" })
      assert.same({}, c:index(folder).refused)
      assert.same({ "shot1_1" }, found(c, "café"))
    end
  )
end)

describe("a collection's transcripts", function()
  local c = invented.collection(2, 5)
  c:import_transcripts {
    support.write("v1.en.srt", srt("", "", "a red bicycle")),
    support.write("v1.en.vtt", "WEBVTT\n\n00:04.100 --> 00:04.900\nthe harbour\n"),
    support.write("v2.nl.srt", srt("rode rijwielen")),
  }

  it("are combined, and fade over neighbouring shots of one video", function()
    assert.same({ "s3", "s5" }, found(c, "bicycles harbour"))
    local spread = c:transcript("bicycle", { b = 0 })
    assert.equal(5, #spread)
    assert.is_true(spread:get("s3") > spread:get("s2") and spread:get("s2") > spread:get("s1"))
  end)

  it("are searched in each language, by a topic's texts or a translator", function()
    assert.same({ "s3", "s6" }, found(c, "bicycle", { texts = { dutch = "rijwiel" } }))
    local function translate(_, language)
      return language == "nl" and "rijwiel" or nil
    end
    assert.same({ "s3", "s6" }, found(c, "bicycle", { translate = translate }))
    local topic = { text = "", texts = { nl = "rijwiel" } }
    assert.equal("s6", require("moonreel").search.transcripts(c, topic):ids(1)[1])
  end)

  it("take any punctuation in a query as text, and an empty query as no results", function()
    for _, text in ipairs {
      "red:bicycle",
      '-bicycle* AND "',
      "(bicycle OR",
      "bicycle'; --",
      "%bicycle\0",
    } do
      assert.same({ "s3" }, found(c, text))
    end
    assert.same({}, found(c, ""))
    assert.same({}, found(c, '"" ?'))
  end)

  it("refuse a table with an unknown shot whole, and a file of no video", function()
    local report = c:import_transcripts {
      support.write("said.csv", "shot,text\ns1,zebra\ns99,yak\n"),
      support.write("other.srt", srt("zebra")),
    }
    local problems = table.concat(tables.pluck(report.refused, "problem"), "\n")
    assert.matches("said.csv:3: .* has no shot 's99'", problems)
    assert.matches("other.srt: its name matches no indexed video", problems)
    assert.same({}, found(c, "zebra"))
  end)

  it("come from the command, with a video and an offset", function()
    local path = support.write("other.srt", srt("a yak"))
    local _, messages, status =
      support.moonreel("import", c.path, "transcripts", path, "--video", "v2.mp4", "--offset", "3")
    assert.same({ "imported 1 transcript\n", 0 }, { messages, status })
    assert.same({ "s9" }, found(c, "yak"))
  end)
end)
