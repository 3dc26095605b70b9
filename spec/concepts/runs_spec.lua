local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local judged = require("spec.support.judged")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("runs", function()
  local c, rows = judged.collection(), judged.labels(36, 24)
  judged.feature(c, "noise", 0)

  it("select kernels forward, and leave out one that does not help", function()
    for _, concept in ipairs(c:learn(rows, { method = "forward", gain = 0.02 }).concepts) do
      assert.matches("^good, C", concept.chosen)
    end
    assert.same({ "good" }, tables.pluck(c:detector_sets()[1].features, "name"))
  end)

  it("take a feature's name before a kind of that name", function()
    local other = judged.collection()
    judged.feature(other, "imported", 4, function(shot)
      return shot.video > 3
    end)
    other:learn(rows)
    other:learn(rows, { features = "imported" })
    assert.equal(66, #other:concept("cat"))
  end)

  it("add a kernel that helps", function()
    local two = judged.catalogue(60, 2)
    judged.feature(two, "left", 1.5)
    judged.feature(two, "right", 1.5)
    assert.matches(
      "^left %+ right",
      two:learn(judged.labels(60), { method = "forward" }).concepts[1].chosen
    )
  end)

  it("take the best run for each concept, and keep only that", function()
    local good = c:learn(rows, { features = "good" })
    local expected = judged.scores(c, "cat")
    local report = c:learn(
      rows,
      { method = "best", runs = { { features = "noise" }, { features = "good", title = "mine" } } }
    )
    assert.matches("^mine: C", report.concepts[1].chosen)
    assert.equal(good.mean_ap, report.mean_ap)
    support.assert_close(expected, judged.scores(c, "cat"), 1e-6)
    assert.equal(1, #c:detector_sets()[1].features)
  end)

  it("fuse weak runs into a better one", function()
    local two = judged.catalogue(90, 2)
    judged.feature(two, "left", 1.2)
    judged.feature(two, "right", 1.2)
    local left, right = { features = "left" }, { features = "right" }
    local reports = mr.concepts.compare(
      two,
      judged.labels(90),
      { left, right, { method = "fuse", runs = { left, right } } }
    )
    assert(reports[3].mean_ap > math.max(reports[1].mean_ap, reports[2].mean_ap) + 0.03)
    assert.matches("\nfuse +0%.%d+", tostring(reports))
    assert.same({}, two:concepts())
  end)

  it("estimate naive Bayes ratios as the formula does", function()
    local indicators =
      base.matrix { { 1, 0, 1, 0 }, { 1, 0, 1, 0 }, { 1, 0, 0, 1 }, { 0, 1, 0, 1 }, { 0, 1, 1, 0 } }
    local signs = base.matrix({ { 1 }, { 1 }, { -1 }, { -1 }, { 0 } }, "i8")
    local ratios = require("moonreel.concepts.kinds.bayes").ratios(
      indicators,
      signs,
      { 2 },
      { bins = 2, alpha = 0.06 }
    )
    local first = math.log((0.94 + 0.06 * 0.75) / (0.94 * 0.5 + 0.06 * 0.75))
    support.assert_close(
      { first, math.log(0.06 * 0.25 / (0.94 * 0.5 + 0.06 * 0.25)), 0, 0 },
      ratios,
      1e-6
    )
  end)

  it("search transcripts as a detector, and leave videos without one unscored", function()
    local spoken, lines = judged.collection(), { "shot,text" }
    for shot in spoken:shots() do
      local word = ({ "ferries", "a cat", "barking" })[judged.class(shot.video)]
      lines[#lines + 1] = shot.video <= 33 and shot.id .. ",look at " .. word or nil
    end
    spoken:import_transcripts(support.write("said.csv", table.concat(lines, "\n")))
    local report = spoken:learn(rows, { method = "text", queries = { boat = "ferry ship" } })
    assert.same({ 1, 1 }, { report.concepts[1].test_ap, report.concepts[2].test_ap })
    assert.near(1 / 3, report.concepts[3].test_ap, 1e-6)
    assert.equal(66, #spoken:concept("boat"))
    support.raises(
      "did you mean 'boat'",
      spoken.learn,
      spoken,
      rows,
      { method = "text", queries = { baot = "x" } }
    )
  end)

  it("define concepts by MAX, AND and OR of others", function()
    local definition = require("moonreel.concepts.definition")
    local function value(given)
      local checked = definition.check(given, { a = 1, b = 2, c = 3 })
      return definition.evaluate(checked, base.matrix { { 0.5, 0.2, 0.4 } }, "max"):get(1)
    end
    assert.near(0.5, value { "a", "b" }, 1e-6)
    assert.near(0.6, value { "a", "b", rule = "or" }, 1e-6)
    assert.near(0.24, value { { "a", "b", rule = "or" }, "c", rule = "and" }, 1e-6)
    support.raises("unknown concept 'd'", value, { "a", "d" })
    support.raises("did you mean 'rule'", value, { "a", rul = "or" })
  end)

  it("choose on the target's labels how a lexicon's concepts combine", function()
    local path, target = support.path("pets.lexicon"), {}
    c:learn(rows, { features = "good" })
    c:export_lexicon(path)
    for index, row in ipairs(rows) do
      target[index] = tables.merge(row, { label = row.label == "boat" and "boat" or "pet" })
    end
    local run = { method = "cross-domain", source = path, define = { pet = { "cat", "dog" } } }
    local report = judged.collection():learn(target, run)
    assert(report.test_mean_ap > 0.95)
    assert.matches("^boat", report.concepts[1].chosen)
    assert.not_matches("^and", report.concepts[2].chosen)
  end)

  it("of both papers learn on any labelled collection", function()
    local names = tables.filter(files.list("scripts/runs"), function(name)
      return (name:find("^ibm") or name:find("^mediamill")) and not name:find("cross%-domain")
    end)
    assert.equal(11, #names)
    local reports = mr.concepts.compare(
      c,
      rows,
      tables.map(names, function(name)
        local run = dofile("scripts/runs/" .. name)
        return type(run) == "function" and run(c) or run
      end),
      { folds = false }
    )
    for _, report in ipairs(reports) do
      assert(report.test_mean_ap > 0.85, report.title)
    end
  end)
end)

describe("labels that exclude each other", function()
  local c, rows = judged.collection(1.5), judged.labels(24)

  local function total_probability(position)
    local total = 0
    for _, name in ipairs(judged.NAMES) do
      total = total + judged.scores(c, name)[position]
    end
    return total
  end

  it("make probabilities that sum to less than 1", function()
    c:learn(rows)
    for position = 49, 72 do
      assert(total_probability(position) < 1 and total_probability(position) > 0.5)
    end
  end)

  it("are not assumed once a shot has two labels, or when the user says no", function()
    local function kind(labels, opts)
      return mr.concepts.train(c, labels, opts).detectors.kind
    end
    assert.equal("exclusive", kind(rows))
    assert.equal("learnt", kind(rows, { compete = false }))
    assert.equal("learnt", kind(tables.extend({ { file = "1/clip.mp4", label = "dog" } }, rows)))
  end)
end)
