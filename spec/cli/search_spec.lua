local footage = require("spec.support.footage")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")

describe("moonreel search", function()
  local c = invented.collection(6, 1)
  c:import_feature("x", invented.clusters(6, 4, 3, 0.1))
  invented.concepts(c, {
    dog = function(position)
      return position / 16
    end,
  })
  invented.speech(c, function(position)
    return position == 2 and "the <b> piano" or nil
  end)
  local topics = support.write("topics.tsv", "1\tdogs\n2\ta piano\n3\tzzz\n")

  local function search(...)
    return support.moonreel("search", c.path, ...)
  end

  it("prints a table, and says on standard error what it used", function()
    local output, messages, status = search("a", "dog", "--top", "2")
    assert.matches("^rank.-\n +1 +0.3750 +s6 .-/footage/v6.mp4\n +2 +0.3125 +s5 [^\n]*\n$", output)
    assert.same({ "searched detectors (dog: named by 'dog')\n", 0 }, { messages, status })
  end)

  it("writes JSON and HTML in which text stays text", function()
    local results = require("dkjson").decode((search("--concept", "dog", "--format", "json")))
    local first = { topic = "1", rank = 1, shot = "s6", score = 0.375, file = "/footage/v6.mp4" }
    first.start, first["end"] = 0, 1
    assert.same(first, results[1])
    assert.matches("<h2>&lt;b&gt; piano</h2>.*s2", (search("<b> piano", "--format", "html")))
  end)

  it("answers topics as a TREC run, and warns of one without an answer", function()
    local output, messages, status = search("--topics", topics, "--format", "trec", "--top", "1")
    assert.matches("^1 Q0 s6 1 0.375 moonreel\n2 Q0 s2 1 %S+ moonreel\n$", output)
    assert.matches("warning: topic 3: no channel", messages)
    assert.equal(0, status)
  end)

  it("warns of a run that holds its topics' own examples", function()
    local given = support.write("examples.tsv", "id\ttext\texamples\n1\tdogs\ts6\n2\tdogs\t\n")
    local _, messages = search("--topics", given, "--format", "trec")
    assert.matches("warning: the results of 1 topic hold their own examples", messages)
  end)

  it("runs a named strategy, or the user's own", function()
    assert.matches(
      "1 Q0 s1 1 .*1 Q0 s4 2 ",
      (search("--like", "s1", "--strategy", "nearest", "--format", "trec"))
    )
    local own =
      support.write("least.lua", "return function(c, t) return -mr.search.detectors(c, t) end")
    assert.matches("^1 Q0 s1 1 %S+ least\n", (search("dog", "--strategy", own, "--format", "trec")))
  end)

  it("trains a fusion, saves it and searches with it", function()
    local qrels, saved =
      support.write("qrels", "1 0 s6 1\n2 0 s2 1\n"), support.path("mine.strategy")
    assert.matches("trained first", (select(2, search("dog", "--strategy", "weighted_sum"))))
    search("--topics", topics, "--strategy", "weighted_sum", "--train", qrels, "--save", saved)
    assert.matches(
      "^1 Q0 s2 1 %S+ mine\n",
      (search("dog piano", "--strategy", saved, "--format", "trec"))
    )
  end)

  it("trains the user's own strategy in the same way", function()
    local source = "return mr.tune(function(c, _, p) return c:concept('dog') * p.sign end, "
    local own = support.write("signed.lua", source .. "{ sign = { 1, -1 } })")
    local qrels, saved = support.write("qrels", "1 0 s1 1\n"), support.path("signed.strategy")
    local _, said = search("--topics", topics, "--strategy", own, "--train", qrels, "--save", saved)
    assert.matches("--load " .. saved, said, 1, true)
    local output = search("x", "--strategy", own, "--load", saved, "--format", "trec")
    assert.matches("^1 Q0 s1 1 %S+ signed\n", output)
  end)

  it("exits with 1 on failure and 2 on wrong usage", function()
    for expected, words in pairs {
      ["1 no channel can answer"] = { "zzz" },
      ["1 did you mean 'dog'"] = { "--concept", "dgo" },
      ["1 did you mean 'detectors'"] = { "dog", "--strategy", "detector" },
      ["1 neither a shot"] = { "--like", "s9" },
      ["2 say what to look for"] = {},
      ["2 takes the place"] = { "dog", "--topics", topics },
      ["2 did you mean 'json'"] = { "dog", "--format", "jsno" },
    } do
      local output, messages, status = search(table.unpack(words))
      assert.same({ "", tonumber(expected:sub(1, 1)) }, { output, status })
      assert.matches(expected:sub(3), messages, 1, true)
    end
  end)
end)

describe("examples from outside the collection", function()
  local c = footage.collection()
  local clip = footage.video(support.path("outside.mp4"), { 2, 3 })

  it("are described as the collection's own shots are", function()
    local output =
      support.moonreel("search", c.path, "--like", clip .. "@1.1-1.9", "--format", "trec")
    assert.matches("^1 Q0 shot2_1 1 ", output)
  end)

  it("are left out of an experiment if they are copies of indexed files", function()
    local copy = support.write("copy.mp4", support.read(c:shot("shot2_1").file))
    local result = mr.experiment {
      collection = c,
      topics = { { id = "1", examples = { copy } } },
      qrels = { ["1"] = { shot2_1 = 1, shot1_1 = 1 } },
      strategies = { nearest = mr.search.nearest },
    }
    local run = result.systems.nearest.run.scores["1"]
    assert.same({ false, true }, { run:get("shot2_1") ~= nil, run:get("shot1_1") ~= nil })
  end)

  it("select concepts by the detectors' own scores", function()
    local rows = "shot1_1,a,1\nshot2_3,a,1\nshot1_2,a,0\nshot2_1,a,0\nshot2_2,a,0\nshot3_1,a,0\n"
    c:learn(support.write("labels.csv", "shot,concept,judgement\n" .. rows))
    local function mean(scenes)
      local found
      mr.search.select_concepts(c, { examples = footage.video(support.path("x.mp4"), scenes) }, {
        selector = function(evidence)
          found = evidence[1].mean
          return {}
        end,
      })
      return found
    end
    assert.is_true(mean { 1 } > mean { 4 })
  end)
end)
