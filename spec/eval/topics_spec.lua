local eval = require("moonreel.eval")
local files = require("moonreel.util.files")
local support = require("spec.support")

local function read(content)
  return eval.read_topics(support.write("topics", content))
end

describe("topics", function()
  it("are read from numbered lines", function()
    local expected = { { id = "661", text = "a dog, running" }, { id = "662", text = "a café" } }
    assert.same(expected, read("\u{FEFF}# 2021\r\n661  a dog, running \r\n\r\n662. a café"))
    assert.same({ { id = "dog", text = "a dog" } }, read("dog\ta dog\n"))
    assert.same({ { id = "1", text = 'a "big" dog' } }, read('"1"\t"a ""big"" dog"\n'))
    assert.same({ { id = "1", text = '"big dog"' } }, read('1\t"big dog"\n'))
  end)

  it("are read from a table with a header", function()
    local path = support.write(
      "topics.tsv",
      "Topic\tQuery\ttext_nl\tconcepts\texamples\n"
        .. "1\ta dog\teen hond\tdog, city street\tshot1_2 shot3_4; my dog.jpg; a.mp4@1.5-4\n2\ta cat\n"
    )
    local picture = files.parent(path) .. "/my dog.jpg"
    files.write(picture, "")
    assert.same({
      {
        id = "1",
        text = "a dog",
        texts = { nl = "een hond" },
        concepts = { "dog", "city street" },
        examples = { "shot1_2", "shot3_4", picture, { file = "a.mp4", start = 1.5, stop = 4 } },
      },
      { id = "2", text = "a cat" },
    }, eval.read_topics(path))
    assert.same({ { id = "1", text = "a, b" } }, read('id,text\n1,"a, b"\n'))
  end)

  it("are read from TRECVID's XML", function()
    local topics = read(
      [[<?xml version="1.0" encoding="ISO-8859-1"?><videoTopics><videoTopic num="07">
      <textDescription text="caf]]
        .. "\xE9"
        .. [[ &amp; bar"/><imageExample src="a.jpg"/>
      <videoExample src="b.mpg" start="1h00m02.5s" stop="60m04.000s"/></videoTopic></videoTopics>]]
    )
    local examples = { "a.jpg", { file = "b.mpg", start = 3602.5, stop = 3604 } }
    assert.same({ { id = "07", text = "café & bar", examples = examples } }, topics)
  end)

  it("are refused with the line and the cause", function()
    for content, message in pairs {
      ["a dog running\n"] = "topics:1: expected a topic number",
      ["1,a dog\n"] = "topics:1: expected a topic number",
      ["1 a dog\n1 a cat\n"] = "topics:2: topic 1 is on line 1 too",
      ["1\ta dog\tshot1_1\n"] = "more than two columns need a header",
      ["1 caf\xE9\n"] = "save the file as UTF-8",
      ["\n"] = "holds no topics",
    } do
      support.raises(message, read, content)
    end
  end)

  it("are refused if they ask for nothing, or hold terminal codes", function()
    support.raises(
      ":3: topic end has no text",
      eval.read_topics,
      support.write("t", "id,text\n1,a\nend\n")
    )
    support.raises(
      ":1: holds a control character",
      eval.read_topics,
      support.write("t", "1 a\27[0m\n")
    )
  end)

  it("are made from tables", function()
    assert.same({ { id = "7", text = "a dog" } }, eval.topics { [7] = "a dog" })
    assert.same(
      { { id = "7", text = "", concepts = { "dog" } } },
      eval.topics { { id = 7, concepts = { "dog" } } }
    )
    support.raises("two have the id '7'", eval.topics, { { id = 7 }, { id = "7" } })
  end)

  support.with_data("trecvid", function(folder)
    it("are read from NIST's files", function()
      for year, count in pairs { [16] = 30, [17] = 30, [18] = 30, [19] = 30, [20] = 20, [21] = 20 } do
        assert.equal(count, #eval.read_topics(("%s/topics/tv%d.avs.txt"):format(folder, year)))
      end
      local topics = eval.read_topics(folder .. "/topics/topics.2008.excerpt.xml")
      assert.same(
        { 2, "0221", 5, 7 },
        { #topics, topics[1].id, #topics[1].examples, #topics[2].examples }
      )
      assert.near(212.12, topics[1].examples[1].start, 1e-9)
    end)
  end)
end)
