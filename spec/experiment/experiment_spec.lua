local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")

-- A ranking with the one relevant document, "r", at that rank.
local function with_rank(rank)
  local by_id = { r = 0 }
  for place = 1, rank - 1 do
    by_id["n" .. place] = place
  end
  return mr.scores.from_table(by_id)
end

local function run_of(...)
  local run = {}
  for topic, rank in ipairs { ... } do
    run[topic] = with_rank(rank)
  end
  return run
end

local qrels, topics = {}, {}
for topic = 1, 6 do
  qrels[topic], topics[topic] = { r = 1 }, "topic " .. topic
end

describe("an experiment", function()
  it("gives means, wins, losses and corrected p-values", function()
    local runs = {
      base = run_of(2, 2, 2, 2, 2, 2),
      better = run_of(1, 1, 1, 1, 1, 1),
      mixed = run_of(1, 4, 2, 2, 2, 2),
    }
    local found = mr.experiment { qrels = qrels, runs = runs, baseline = "base", alpha = 0.1 }
    assert.equal("base", found.systems[1].name)
    assert.same({ 1, 0.25, 0.5, 0.5, 0.5, 0.5 }, found.systems.mixed.values.map)
    assert.near(3.25 / 6, found.systems.mixed.mean.map, 1e-12)
    local better, mixed = found.systems.better.versus.map, found.systems.mixed.versus.map
    assert.same({ 6, 0, 0 }, { better.wins, better.ties, better.losses })
    assert.same({ 1, 4, 1 }, { mixed.wins, mixed.ties, mixed.losses })
    assert.near(2 / 64, better.p_uncorrected, 1e-12) -- two of the 2^6 sign patterns
    assert.near(4 / 64, better.p, 1e-12)
    assert.same({ true, false }, { better.significant, mixed.significant })
    assert.near(0.5, found.systems.base.curve[11], 1e-12)
  end)

  it("counts a judged topic with no answer as zero", function()
    local function shy(_, topic)
      return topic.id == "1" and with_rank(1) or topic.id == "2" and mr.scores.from_table {} or nil
    end
    local said, found = support.logged(function()
      local strategies, runs = { shy = shy }, { short = run_of(1, 1, 1) }
      return mr.experiment { qrels = qrels, topics = topics, strategies = strategies, runs = runs }
    end)
    assert.near(1 / 6, found.systems.shy.mean.map, 1e-12)
    assert.near(3 / 6, found.systems.short.mean.map, 1e-12)
    assert.matches("'short' has no answer, which counts as zero, to topics 4, 5, 6", said, 1, true)
  end)

  it("never scores a topic with parameters that were tuned on it", function()
    local function memoriser(_, topic, params)
      return with_rank(tonumber(topic.id) == params.known and 1 or 2)
    end
    local strategies = { tuned = mr.tune(memoriser, { known = { 1, 2, 3, 4, 5, 6 } }) }
    local found =
      mr.experiment { qrels = qrels, topics = topics, strategies = strategies, folds = 3 }
    assert.equal(0.5, found.systems.tuned.mean.map)
    assert.equal(3, #found.systems.tuned.folds)
  end)

  it("computes a shared source once a topic, and forgets it afterwards", function()
    local calls = 0
    local source = mr.shared(function()
      calls = calls + 1
      return with_rank(2)
    end)
    local function scaled(c, topic, params)
      return source(c, topic) * params.w
    end
    local strategies = {
      { "source", source },
      { "fixed", scaled, params = { w = 2 } },
      { "fused", mr.fusion.strategy { source, source } },
      tuned = mr.tune(scaled, { w = { 1, 2, 3 } }),
    }
    mr.experiment { qrels = qrels, topics = topics, strategies = strategies }
    assert.equal(6, calls)
    source(nil, { id = "1", text = "topic 1" })
    assert.equal(7, calls)
  end)

  it("leaves examples and their groups out of results and judgements", function()
    local c, folder = footage.collection()
    local function ap(examples, leave_out)
      local found = mr.experiment {
        collection = c,
        topics = { { id = "1", examples = examples } },
        qrels = { { shot1_1 = 1, shot1_2 = 1, shot2_1 = 1 } },
        leave_out = leave_out,
        strategies = {
          fixed = function()
            return mr.scores.from_table { shot1_1 = 4, shot1_2 = 3, shot3_1 = 2, shot2_1 = 1 }
          end,
        },
      }
      return found.systems.fixed.mean.map
    end
    assert.near(1 / 2, ap { "shot1_1" }, 1e-12)
    assert.near(1 / 2, ap { { file = folder .. "/a.mp4", start = 0, stop = 0.5 } }, 1e-12)
    assert.near((1 + 2 / 3) / 2, ap({ "shot1_1" }, "examples"), 1e-12)
    assert.near((2 + 3 / 4) / 3, ap({ "shot1_1" }, "nothing"), 1e-12)
    c.db:run("UPDATE videos SET group_name = 'pair' WHERE number IN (1, 3)")
    assert.near(1, ap { "shot1_1" }, 1e-12)
  end)

  it("says what is wrong, and where", function()
    local function refuses(text, opts)
      opts.qrels, opts.topics = qrels, topics
      support.raises(text, mr.experiment, opts)
    end
    refuses("did you mean 'baseline'", { basline = "a" })
    refuses("did you mean 'first'", { runs = { first = run_of(1) }, baseline = "frist" })
    refuses("did you mean 'map'", { runs = { run_of(1) }, measures = "mpa" })
    refuses("two systems are called", { runs = { run_of(1), run_of(2) } })
    refuses("run 'far': no topic is judged", { runs = { far = { x = with_rank(1) } } })
    refuses("'wrong' on topic 1: expected Scores", { strategies = { wrong = type } })
    refuses("strategies or runs", {})
  end)

  support.with_data("trecvid", function(folder)
    it("uses xinfAP for stratified qrels, and TRECVID's two ids of a topic", function()
      local runs = { given = folder .. "/rucmm.tv21.run.gz" }
      local found = mr.experiment {
        qrels = folder .. "/avs.qrels.main.tv21.gz",
        topics = folder .. "/topics/tv21.avs.txt",
        runs = runs,
      }
      local expected = support.read(folder .. "/expected/rucmm.sample_eval.txt")
      local official = tonumber(expected:match("infAP%s+all%s+(%S+)"))
      assert.near(official, found.systems.given.mean.xinfAP, 5e-5)
    end)
  end)
end)

describe("an experiment's output", function()
  local NAME = "=<b>&_|%"
  local found = mr.experiment {
    qrels = qrels,
    topics = { "<script>", "b", "c", "d", "e", "f" },
    runs = { { "base", run_of(2, 2, 2, 2, 2, 2) }, { NAME, run_of(1, 1, 1, 1, 1, 1) } },
  }
  local function saved(name, opts)
    local path = support.path(name)
    found:save(path, opts)
    return support.read(path)
  end

  it("is a table in each markup, where names stay text", function()
    assert.matches("1%.0000 +%+0%.5000 +6 +0 +0 +%* 0%.0312", tostring(found))
    assert.matches("1 <script> +0%.5000 +1%.0000", saved("a.txt", { per_topic = true }))
    assert.matches([[| =\<b\>\&\_\|% | **1.0000** | +0.5000 |]], saved("a.md"), 1, true)
    local latex = [[=\textless{}b\textgreater{}\&\_\textbar{}\% & \textbf{1.0000} &]]
    assert.matches(latex, saved("a.tex"), 1, true)
    assert.matches("\n'=<b>&_|%,map,1,0.5,6,0,0,0.03125,", saved("a.csv"), 1, true)
    assert.matches("\nbase,map,6,0.5\n", saved("a.csv", { per_topic = true }), 1, true)
    support.raises("unknown extension", found.save, found, support.path("a.xlsx"))
  end)

  it("is a page with two well-formed plots", function()
    local page, plots = saved("a.html"), 0
    assert.is_nil(page:find("<script"))
    assert.is_nil(page:find(NAME, 1, true))
    for svg in page:gmatch("<svg.-</svg>") do
      plots = plots + 1
      assert.is_table(require("lxp.lom").parse(svg))
    end
    assert.equal(2, plots)
  end)
end)
