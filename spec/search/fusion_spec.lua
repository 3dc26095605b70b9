local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

-- Twelve topics of twenty shots each. Speech finds the named people, for whom the detectors and
-- the examples are noise; the detectors find the animals, of which the speech is noise.
local SUBJECTS =
  [[Anna Bell,dog,Carl Dunn,cat,Edna Ford,horse,Gus Hall,cow,Ida Jones,pig,Kim Lee,goat]]
local c, random = invented.collection(240, 1), mr.random(3)
local topics, qrels, detectors = {}, {}, {}
for subject in SUBJECTS:gmatch("[^,]+") do
  local number = #topics + 1
  topics[number] = { id = "t" .. number, text = subject, examples = { "s" .. number } }
  qrels["t" .. number] = {}
  for position = number, #c, 12 do
    qrels["t" .. number]["s" .. position] = 1
  end
  detectors[subject] = function(position)
    if number % 2 == 1 then return 0.45 * random:uniform() end
    return 0.2 * random:uniform() + ((position - number) % 12 == 0 and 0.25 or 0)
  end
end
c:import_feature("x", random:matrix(#c, 8, "normal"))
invented.concepts(c, detectors)
invented.speech(c, function(position)
  return topics[position % 2 == 1 and (position - 1) % 12 + 1 or 2 * random:integer(6)].text
end)

local FUSIONS =
  { "weighted_sum", "learned_rank", "query_classes", "predictive_rerank", "rank_all_runs" }

local function train(name, params)
  return mr.search.train(name, { collection = c, topics = topics, qrels = qrels, params = params })
end

describe("c:search", function()
  it("adds the scaled channels with fixed weights, and says which it used", function()
    local said, found = support.logged(function()
      return c:search("dog")
    end)
    local speech, dogs = c:transcript("dog"):maxnorm(), c:concept("dog"):maxnorm()
    support.assert_close(((0.3 * speech + 0.4 * dogs) / 0.7):column(), found:column(), 1e-9)
    assert.equal("searched transcripts, detectors (dog: named by 'dog')", said)
    assert.equal("dog", found:explain("s2")[1].name)
  end)

  it("gives a lone channel's own scores", function()
    assert.same(c:concept("cat"):totable(), c:search({ concepts = "cat" }):totable())
    assert.same(mr.search.classify(c, "s1"):totable(), c:search({ examples = "s1" }):totable())
    local spoken = c:search("dog", { weights = { detectors = 0 } })
    assert.same(c:transcript("dog"):totable(), spoken:totable())
  end)

  it("says what to add when no channel answers", function()
    local said, found = support.logged(function()
      return invented.collection(1, 2):search("dog")
    end)
    assert.equal(0, #found)
    assert.matches("import.*learn.*%-%-like", said)
    assert.matches("did you mean 'horse'", (support.logged(function()
      c:search("hosre")
    end)))
  end)

  it("refuses misspelt fields and options", function()
    support.raises("did you mean 'examples'", c.search, c, { example = "s1" })
    support.raises("did you mean 'detectors'", c.search, c, "dog", { weights = { detector = 1 } })
    support.raises("did you mean 'window'", c.search, c, "dog", { transcripts = { windw = 1 } })
  end)
end)

describe("the trained fusions", function()
  it("beat each channel on topics they have not seen, and all by depending on the topic", function()
    local strategies = {}
    for _, name in ipairs { "transcripts", "detectors", "examples", table.unpack(FUSIONS) } do
      strategies[name] = mr.search[name]
    end
    local systems = mr.experiment({
      collection = c,
      topics = topics,
      qrels = qrels,
      strategies = strategies,
      trials = 100,
    }).systems
    local best = math.max(systems.transcripts.mean.map, systems.detectors.mean.map)
    for _, name in ipairs(FUSIONS) do
      assert.is_true(systems[name].mean.map > best + 0.1, name)
    end
    for _, name in ipairs { "query_classes", "predictive_rerank", "rank_all_runs" } do
      assert.is_true(systems[name].mean.map > 0.97, name)
    end
  end)

  it("learn which channel serves which class", function()
    local classes = select(2, train("query_classes")).model.classes
    assert.same({ "name", "object" }, tables.keys(classes))
    assert.is_true(classes.name.transcripts > classes.object.transcripts)
    assert.is_true(classes.object.detectors > classes.object.transcripts)
  end)

  it("are the same after saving and loading, and warn on their own training topics", function()
    local path, new = support.path("saved"), { text = "a cat", examples = { "s4" } }
    for _, name in ipairs(FUSIONS) do
      local strategy = train(name)
      mr.search.save(path, strategy)
      assert.same(strategy(c, new):ranking(), mr.search.load(path)(c, new):ranking())
      assert.equal(0, #strategy(c, "zzz"))
    end
    assert.matches("trained on topic t2", (support.logged(function()
      mr.search.load(path)(c, topics[2])
    end)))
  end)

  it("train on one topic, and on one that no channel answers", function()
    for _, name in ipairs(FUSIONS) do
      for _, text in ipairs { "dog", "zzz" } do
        local opts = { collection = c, topics = { t2 = text }, qrels = qrels }
        assert.equal(#c, #mr.search.train(name, opts)(c, "cat"))
      end
    end
  end)

  it("refuse to run untrained", function()
    support.raises("has to be trained", mr.search.weighted_sum, c, "dog", {})
    support.raises("nothing to learn", train, "detectors")
    support.raises("from mr.search.train", mr.search.save, support.path("x"), print)
  end)
end)

describe("topic_class", function()
  it("goes by names, then by the first telling word", function()
    for text, class in pairs {
      ["Tony Blair speaking"] = "name",
      ["one or more people, each walking"] = "people",
      ["a soldier"] = "people",
      ["two dogs"] = "object",
      ["something burning"] = "event",
      ["a street at night"] = "scene",
      ["tall buildings"] = "scene",
      [""] = "other",
    } do
      assert.equal(class, mr.search.topic_class { text = text }, text)
    end
  end)
end)

describe("scripts/runs/search.lua", function()
  it("writes eight runs and the report", function()
    local folder, rows, judgements = support.path("runs"), { "id\ttext\texamples" }, {}
    for number = 1, 4 do
      rows[number + 1] = ("t%d\t%s\ts%d"):format(number, topics[number].text, number)
      for shot in pairs(qrels["t" .. number]) do
        judgements[#judgements + 1] = ("t%d 0 %s 1"):format(number, shot)
      end
    end
    local output, messages, status = support.moonreel(
      "run",
      "scripts/runs/search.lua",
      c.path,
      support.write("topics.tsv", table.concat(rows, "\n")),
      support.write("qrels", table.concat(judgements, "\n")),
      folder
    )
    assert.equal(0, status, messages)
    assert.matches("rank_all_runs +[01]%.%d+", output)
    assert.equal(11, #require("moonreel.util.files").list(folder))
    assert.equal(4, #mr.read_run(folder .. "/query_classes.run").topics)
  end)
end)
