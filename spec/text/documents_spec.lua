local eval = require("moonreel.eval")
local support = require("spec.support")
local tables = require("moonreel.util.tables")
local text = require("moonreel.text")

local DOCUMENTS = {
  { id = "a", text = "The harbour boats sail; boats dock." },
  { id = "b", text = "A sail boat in a storm" },
  { id = "c", text = "To be or not to be" },
  { id = "d", text = "Storm damage at the café" },
  { id = "e", text = "東京の天気" },
  { id = "f", text = "京都の東" },
}

local function found(index, query, opts)
  return tables.keys(index:search(query, opts):totable())
end

describe("an index of documents", function()
  local index = text.index(DOCUMENTS)

  it("scores by BM25 on stems, without stop words", function()
    local idf, mean_length = math.log(1 + 3.5 / 2.5), (5 + 3 + 3 + 5 + 4) / 5
    local expected = idf * 2.2 * 2 / (2 + 1.2 * (0.25 + 0.75 * 5 / mean_length))
    assert.near(expected, index:search("the BOAT"):get("a"), 1e-6)
    assert.near(2 * expected, index:search("boat boats"):get("a"), 1e-6)
    assert.same({ "d" }, found(index, "cafe"))
  end)

  it("takes quotes for a phrase and nothing else for syntax", function()
    assert.same({ "a" }, found(index, '"boat sailing"'))
    assert.same({ "b" }, found(index, "“boat in a storm”"))
    assert.same({}, found(index, '"boat storm"'))
    assert.same({ "b", "d" }, found(index, "NOT col:storm* -(don't \""))
    assert.same({}, found(index, ""))
    assert.same({}, found(index, '"" ?! \xFF'))
  end)

  it("searches for stop words when there is nothing else", function()
    assert.same({ "c" }, found(index, "to be"))
    assert.same({}, found(index, "to be", { stop_words = "drop" }))
    assert.same({}, found(text.index { { "a", "I will" } }, "willing"))
  end)

  it("searches scripts without spaces by pairs of characters", function()
    assert.same({ "e" }, found(index, "東京"))
    assert.same({ "e", "f" }, found(index, "東"))
  end)

  it("follows the language, or the user's own stop words", function()
    local dutch = text.index(
      { { "a", "de honden van het dorp" }, { "b", "de" } },
      { language = "dut" }
    )
    assert.same({ "a" }, found(dutch, "de hond"))
    local own = text.index(DOCUMENTS, { stem = false, stop_words = { "Storm" } })
    assert.same({ "a" }, found(own, "boats storm"))
    support.raises("did you mean 'dutch'", text.index, DOCUMENTS, { language = "duch" })
  end)

  it("expands a query with the words of its best results", function()
    assert.same({ "a" }, found(index, "harbour"))
    assert.same({ "a", "b" }, index:search("harbour", { expand = 4 }):ids())
  end)

  it("suggests words by Robertson's offer weight", function()
    local suggested = index:suggest("boat", 1)
    assert.same({ "sail", 2 }, { suggested[1].word, suggested[1].count })
    assert.near(2 * math.log(2.5 * 3.5 / (0.5 * 0.5)), suggested[1].score, 1e-9)
    assert.same({}, index:suggest("absent"))
  end)

  it("completes and corrects words", function()
    assert.same(
      { { word = "boats", count = 2 }, { word = "boat", count = 1 } },
      index:complete("a B")
    )
    assert.same({}, index:complete(""))
    assert.same(
      { { word = "habrour", nearest = "harbour" } },
      index:corrections("the habrour storm")
    )
  end)

  it("is the same after saving and loading", function()
    local path = support.path("index")
    text.save(path, index)
    assert.same(
      index:search("storm boat"):ranking(),
      text.load(path):search("storm boat"):ranking()
    )
  end)

  it("goes by the header of a table, and takes the quotes off an id", function()
    for _, content in ipairs { "year\tText\tdocno\n1999\tdogs\td1\n", '"d1"\t"dogs"\n' } do
      assert.same({ "d1" }, found(text.index(support.write("a.tsv", content)), "dog"))
    end
  end)

  it("reads tabbed lines and CSV, and names a bad line", function()
    local tabbed = support.write("a.tsv", 'id\ttext\n\n 1 \t"open quote\n2\tboat\n')
    assert.same({ "1" }, found(text.index(tabbed), "quote text"))
    assert.same({ "x" }, found(text.index(support.write("a.csv", 'Text;ID\n"a;boat";x\n')), "boat"))
    support.raises(
      "a.tsv:2: the id '1' is used twice",
      text.index,
      support.write("a.tsv", "1\ta\n1\tb")
    )
    support.raises("a.tsv:1: expected an id, a tab", text.index, support.write("a.tsv", "1 a"))
    support.raises("did you mean 'expand'", index.search, index, "a", { expnd = 1 })
  end)

  support.with_data("vaswani", function(folder)
    it("reaches MAP 0.29 on Vaswani's collection", function()
      local vaswani, qrels = text.index(folder .. "/docs.tsv.gz"), eval.qrels(folder .. "/qrels")
      local topics, ap =
        eval.read_topics(folder .. "/topics.tsv"), eval.measure("map", { depth = 1000 })
      local total = 0
      for _, topic in ipairs(topics) do
        total = total + ap(vaswani:search(topic.text), qrels.judgements[topic.id])
      end
      assert.is_true(total / #topics >= 0.29)
    end)
  end)
end)
