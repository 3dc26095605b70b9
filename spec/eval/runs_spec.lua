local eval = require("moonreel.eval")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function ids(run, topic)
  return tables.pluck(run.scores[topic]:ranking(), "id")
end

describe("runs", function()
  local answers = { [1661] = { ["a&b"] = 0.25, c = 0.5, d = 0.25 }, ["1662"] = { e = -1 } }

  for _, name in ipairs { "run.txt", "run.gz" } do
    it("are written to and read from " .. name, function()
      local path = support.path(name)
      eval.write_run(path, answers, { name = "my run" })
      local run = eval.read_run(path)
      assert.same(
        { "my_run", { "1661", "1662" }, { "c", "d", "a&b" } },
        { run.name, run.topics, ids(run, "1661") }
      )
      assert.equal(0.25, run.scores["1661"]:get("d"))
    end)
  end

  for _, task in ipairs { "adhoc", "search", "concepts" } do
    it("are written to and read from XML for " .. task, function()
      local path = support.path("run.xml")
      eval.write_run(path, answers, { task = task, attributes = { desc = '<"mine">' } })
      assert.matches(' desc="&lt;&quot;mine&quot;&gt;"', support.read(path), 1, true)
      local run = eval.read_run(path)
      assert.same({ { "661", "662" }, { "c", "d", "a&b" } }, { run.topics, ids(run, "661") })
      assert.equal(9999, run.scores["661"]:get("c"))
    end)
  end

  it("are read with quotes around fields, as R writes them", function()
    local run = eval.read_run(support.write("run", '"7" "Q0" "a" 1 "0.5" "mine"\n'))
    assert.same({ "mine", { a = 0.5 } }, { run.name, run.scores["7"]:totable() })
  end)

  it("are read from UTF-16", function()
    local path = support.write("run", "\xFF\xFE" .. ("1 Q0 a 1 2 t\r\n"):gsub(".", "%0\0"))
    assert.equal(2, eval.read_run(path).scores["1"]:get("a"))
  end)

  it("say so when the default depth cuts them", function()
    local long = {}
    for index = 1, 1001 do
      long["d" .. index] = index
    end
    local said, text = support.logged(function()
      return eval.format_run { long = long }
    end)
    assert.matches("best 1000 results", said)
    assert.equal(1000, select(2, text:gsub("\n", "")))
  end)

  it("refuse a repeated document, unless it is below the depth", function()
    local path = support.write("run", "1 Q0 a 0 3 t\n1 Q0 b 0 2 t\n1 Q0 a 0 1 t\n")
    support.raises(path .. ":3: topic 1 lists a twice", eval.read_run, path)
    assert.same({ "a", "b" }, ids(eval.read_run(path, { depth = 2 }), "1"))
    assert.same({ "b", "a" }, ids(eval.read_run(path, { repeats = "last" }), "1"))
  end)

  it("are chosen from a submission that holds several", function()
    local run = '<videoSearchRunResult sysId="%s"><videoSearchTopicResult tNum="1">'
      .. '<item seqNum="1" shotId="%s"/></videoSearchTopicResult></videoSearchRunResult>'
    local path =
      support.write("two.xml", "<r>" .. run:format("A", "a") .. run:format("B", "b") .. "</r>")
    support.raises("holds 2 runs", eval.read_run, path)
    local second = eval.read_run(path, { run = 2 })
    assert.same({ "B", { "b" } }, { second.name, ids(second, "1") })
  end)

  it("explain what is wrong with a file", function()
    for content, message in pairs {
      ["# nothing\n"] = "holds no results",
      ["<a>\n<b></a>"] = "run:2: not valid XML",
      ['<aTopicResult tNum="1">\n<item shotId="a"/>'] = 'run:2: <item> needs an attribute like seqNum="1"',
    } do
      support.raises(message, eval.read_run, support.write("run", content))
    end
    support.raises("did you mean 'depth'", eval.format_run, answers, { dept = 1 })
    support.raises("must be one word", eval.format_run, { ["a topic"] = { a = 1 } })
  end)

  support.with_data("trecvid", function(folder)
    it("are read from NIST's example of concept results, which repeats a shot", function()
      local path = folder .. "/xml/feature-example.tv2013.xml"
      support.raises(":21: topic 3 lists shot118_2 twice", eval.read_run, path)
      local run = eval.read_run(path, { repeats = "last" })
      assert.same(
        { "SiriusCy1", 9, 8000 },
        { run.name, #run.scores["3"], run.scores["3"]:get("shot118_2") }
      )
    end)
  end)
end)
