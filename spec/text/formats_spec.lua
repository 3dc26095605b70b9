local support = require("spec.support")
local tables = require("moonreel.util.tables")
local text = require("moonreel.text")

local function read(name, content, opts)
  return text.read(support.write(name, content), opts)
end

local function texts(name, content, opts)
  return tables.pluck(read(name, content, opts).cues, "text")
end

describe("SRT and WebVTT", function()
  it("reads times in all their spellings", function()
    local found = read(
      "a.srt",
      [[
1
01:02:03,5 --> 01:02:04,250 X1:1
one

02:03.25->02:04
two
00:00:01:500 –> 0:0:1
three]]
    ).cues
    assert.same({
      { start = 3723.5, stop = 3724.25, text = "one" },
      { start = 123.25, stop = 124, text = "two" },
      { start = 1.5, stop = 1.5, text = "three" },
    }, found)
  end)

  it("tells cue numbers from spoken numbers, and keeps text after an empty line", function()
    local content =
      "1\n0:01 --> 0:02\n1984\n2\n0:03 --> 0:04\nup --> down\n\nmore\n\n7\n\n0:05 --> 0:06\n\n42\n"
    assert.same({ "1984", "up --> down more", "42" }, texts("a.srt", content))
  end)

  it("removes markup, notes and names", function()
    local transcript = read(
      "a.vtt",
      [[
WEBVTT
Language: nl-BE

NOTE not said
nor this

intro
00:01.000 --> 00:02.000 align:start
<v Ann>{\an8}<b>R&amp;D</b><br>1 < 2 &#233;&#x41; <00:01.500><ruby>語<rt>go</rt></ruby>
]]
    )
    assert.equal("R&D 1 < 2 éA 語", transcript.cues[1].text)
    assert.equal("nl", transcript.language)
  end)

  it("keeps a line of rolling captions once, and real repetition twice", function()
    local shown = { "go on", "go on", "go on\ngo on", "go on", "go on\nstop", "stop" }
    local content = "WEBVTT\n"
    for index, lines in ipairs(shown) do
      content = content .. ("\n0:%02d --> 0:%02d\n%s\n"):format(index, index + 1, lines)
    end
    assert.same({ "go on", "", "go on", "", "stop", "" }, texts("a.vtt", content))
    assert.same({ "No.", "No." }, texts("a.srt", "0:01 --> 0:02\nNo.\n\n0:02 --> 0:03\nNo."))
  end)

  it("reports a cue that it loses, and keeps the others apart from it", function()
    local content =
      "1\n0:01 --> 0:02\none\n\n2\n0:xx --> 0:04\ntwo\n\n3\n0:05 --> 0:06\nthree\n\n4\n00:0"
    local said, transcript = support.logged(function()
      return read("a.srt", content)
    end)
    assert.same({ "one", "three" }, tables.pluck(transcript.cues, "text"))
    assert.equal(2, #transcript.lost)
    assert.matches("a.srt:6: expected times", said, 1, true)
    assert.matches("a.srt:14: expected times", said, 1, true)
  end)

  it("warns of a file without cues", function()
    assert.matches("holds no cues", (support.logged(function()
      read("a.srt", "")
    end)))
  end)

  it("needs to be told of an encoding that is not Unicode", function()
    local content = "0:01 --> 0:02\r\ncaf\xE9\r\n"
    support.raises("a.srt:2: not UTF-8", read, "a.srt", content)
    support.raises("--encoding", read, "a.srt", content)
    assert.same({ "café" }, texts("a.srt", content, { encoding = "windows-1252" }))
  end)
end)

describe("other transcript formats", function()
  it("reads ASS by its Format line, without comments, overrides and drawings", function()
    local found = read(
      "a.ass",
      [[
[Events]
Format: End, Start, Text
Comment: 0:00:02.00,0:00:01.00,unsaid
Dialogue: 0:00:02.50,0:00:01.00,{\i1}Well, yes\Nand{note} no{\p1}m 0 0 l 9 9{\p0}!
]]
    ).cues
    assert.same({ { start = 1, stop = 2.5, text = "Well, yes and no !" } }, found)
  end)

  it("reads Whisper's segments, with words only where all are timed", function()
    local transcript = read(
      "a.json",
      [[{"language": "dutch", "segments": [
      {"start": 1, "end": 2, "text": " ja", "words": [{"word": " ja", "start": 1.5, "end": 2}]},
      null, {"start": 2, "end": 3, "text": "12", "words": [{"word": "12"}]}]}]]
    )
    assert.same({ { start = 1.5, stop = 2, text = "ja" } }, transcript.cues[1].words)
    assert.same({ start = 2, stop = 3, text = "12" }, transcript.cues[2])
    assert.equal("nl", transcript.language)
    assert.matches("segment 2 needs", transcript.lost[1])
    local native = '{"transcription": [{"offsets": {"from": 500, "to": 1500}, "text": "hi"}]}'
    assert.same({ { start = 0.5, stop = 1.5, text = "hi" } }, read("a.json", native).cues)
  end)

  it("reads CTM", function()
    local transcript = read("a.ctm", ";; note\nnews A 1.5 0.25 Hello 0.9\nnews A x 1 lost\n")
    local expected = { start = 1.5, stop = 1.75, text = "Hello", recording = "news", channel = "A" }
    assert.same({ expected }, transcript.cues)
    assert.matches("a.ctm:3:", transcript.lost[1])
  end)

  it("refuses a file of another kind by name", function()
    for name, problem in pairs {
      ["a.srt"] = "a.srt: no line of times",
      ["a.ass"] = "a.ass: no [Events]",
      ["a.json"] = "a.json: not JSON",
      ["a.ctm"] = "a.ctm:1: expected",
      ["a.str"] = "did you mean 'srt'",
    } do
      support.raises(problem, read, name, "<html>Gone</html>")
    end
    support.raises("not Whisper's JSON", read, "a.json", "[1]")
  end)
end)

describe("real transcripts", function()
  support.with_data("subtitles", function(folder)
    it("gives every file the cues that its origin counts", function()
      for name, count in pairs {
        ["aegisub.ass"] = 1,
        ["apollo11.whisper.json"] = 15,
        ["captions_with_bom.vtt"] = 4,
        ["comments.vtt"] = 3,
        ["cue_tags.vtt"] = 3,
        ["elephants-dream.en.vtt"] = 78,
        ["elephants-dream.ja.vtt"] = 77,
        ["example-in-carriage-return.srt"] = 3,
        ["example-in-non-utf8.srt"] = 6,
        ["example-in-styled.srt"] = 10,
        ["example-in.srt"] = 6,
        ["example-in.ssa"] = 6,
        ["example-in.vtt"] = 6,
        ["lvc_hypc.ctm"] = 1736,
        ["missing-sequence-in.srt"] = 6,
        ["smartphone.fr.srt"] = 89,
        ["smartphone.fr.vtt"] = 89,
        ["youtube_dl.vtt"] = 4,
      } do
        local transcript = text.read(folder .. "/" .. name)
        assert.same({ name, count, {} }, { name, #transcript.cues, transcript.lost })
      end
    end)

    it("reads one transcript alike from different formats", function()
      local function cues(name)
        return text.read(folder .. "/" .. name).cues
      end
      assert.same(cues("smartphone.fr.srt"), cues("smartphone.fr.vtt"))
      assert.same(cues("example-in.srt"), cues("example-in.vtt"))
      assert.same(cues("example-in.srt"), cues("example-in.ssa"))
      local words = 0
      for _, segment in ipairs(cues("apollo11.whisper.json")) do
        words = words + #segment.words
      end
      assert.equal(146, words)
    end)
  end)
end)
