local base = require("moonreel.native.base")
local text = require("moonreel.native.text")

describe("words", function()
  it("splits at everything but letters, marks and digits", function()
    local words = text.words("Don't_stop: close-up, U.S. 7:35\0ok")
    assert.same({ "don", "t", "stop", "close", "up", "u", "s", "7", "35", "ok" }, words)
  end)

  it("folds case and compatibility forms, and composes accents", function()
    local words = text.words("Straße ﬁn ＡＢ Cafe\u{301} ΟΔΟΣ soft\u{AD}ware a\u{200B}b")
    assert.same({ "strasse", "fin", "ab", "café", "οδοσ", "software", "a", "b" }, words)
  end)

  it("gives scripts without spaces a word for each character", function()
    local words, joined = text.words("TV東京、か\u{3099}")
    assert.same({ "tv", "東", "京", "が" }, words)
    assert.same({ false, false, true, false }, joined)
  end)

  it("returns short valid words for any bytes", function()
    local random = base.random(1)
    local pieces = { "a", "é", "ﷺ", "\xFF", "\xE2\x80", "\u{301}", "語", "ǅ" }
    for _ = 1, 200 do
      local input = {}
      for index = 1, random:integer(6) do
        input[index] = pieces[random:integer(#pieces)]:rep(random:integer(90))
      end
      for _, word in ipairs(text.words(table.concat(input))) do
        assert.is_true(#word > 0 and #word <= 128 and utf8.len(word) ~= nil)
        assert.is_number(utf8.len(text.stem(word, "fr")))
      end
    end
  end)
end)

describe("stem", function()
  it("gives the stems of Snowball's published vocabularies", function()
    assert.equal("consign", text.stem("consignment", "en"))
    assert.equal("knit", text.stem("knitting", "en"))
    assert.equal("licham", text.stem("lichamelijke", "nl"))
    assert.equal("continu", text.stem("continuité", "fr"))
  end)

  it("only removes accents in a language without a stemmer", function()
    assert.equal("cafes", text.stem("cafés", "xx"))
    assert.equal("", text.stem("", "en"))
  end)
end)
