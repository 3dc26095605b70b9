local tables = require("moonreel.util.tables")
local wordnet = require("moonreel.text.wordnet")

local function has(list, word)
  return tables.invert(list)[word] ~= nil
end

describe("WordNet", function()
  it("finds synonyms through regular and irregular inflections", function()
    assert.same(
      { "car", "auto", "automobile", "machine", "motorcar" },
      wordnet.synonyms("Automobiles")
    )
    assert.is_true(has(wordnet.synonyms("geese"), "goose"))
    assert.is_true(has(wordnet.synonyms("ran"), "run"))
  end)

  it("knows names of several words, whichever is inflected", function()
    assert.is_true(has(wordnet.synonyms("fire trucks"), "fire engine"))
    assert.equal("take off", wordnet.senses("taking off")[1].lemma)
  end)

  it("can keep to common meanings", function()
    assert.is_true(has(wordnet.synonyms("dog"), "frankfurter"))
    assert.is_false(has(wordnet.synonyms("dog", { common = true }), "frankfurter"))
    assert.is_true(has(wordnet.synonyms("planes", { common = true }), "airplane"))
  end)

  it("finds the last entry of a file, and nothing for other words", function()
    assert.equal("zyrian", wordnet.senses("zyrian")[1].lemma)
    assert.same({}, wordnet.senses("zzzz"))
    assert.same({}, wordnet.senses("?"))
  end)
end)
