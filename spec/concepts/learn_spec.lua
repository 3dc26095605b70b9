local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local judged = require("spec.support.judged")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("learn", function()
  it("stores a detector for each label, and measures it on the stored scores", function()
    local c = judged.collection(2)
    local report = c:learn(judged.labels(33, 24))
    assert.same(judged.NAMES, tables.pluck(c:concepts(), "name"))
    for class, concept in ipairs(report.concepts) do
      local scores, signs = judged.scores(c, concept.name), {}
      for position = 1, 66 do
        signs[position] = judged.class((position + 1) // 2) == class and 1 or -1
      end
      local function ap(first, last)
        return mr.learn.ap(
          table.move(scores, first, last, 1, {}),
          table.move(signs, first, last, 1, {})
        )[1]
      end
      assert.near(ap(1, 48), concept.ap, 1e-6)
      assert.near(ap(49, 66), concept.test_ap, 1e-6)
      assert.same(
        { 16, 32, 72 },
        { concept.positives, concept.negatives, #c:concept(concept.name) }
      )
    end
    assert(report.mean_ap > 0.7 and report.test_accuracy > 0.7)
    assert.matches("mean +0%.%d%d%d +[01]%.%d%d%d\naccuracy .* on test rows$", tostring(report))
  end)

  for _, method in ipairs { "svm", "best", "bayes" } do
    it(
      method .. " lets no label reach the stored scores of its own fold, or any test label a score",
      function()
        local c, rows = judged.collection(1.5), judged.labels(30)
        for video, row in ipairs(rows) do
          row.split = video > 27 and "test" or (video - 1) // 9
        end
        local run = { method = method, runs = method == "best" and { "svm", "srkda" } or nil }
        c:learn(rows, run)
        local before = judged.scores(c, "cat")
        rows[28].label, rows[29].label = "cat", "boat"
        c:learn(rows, run)
        assert.same(before, judged.scores(c, "cat"))
        rows[1].label, rows[2].label, rows[6].label = "cat", "dog", "cat"
        c:learn(rows, run)
        local after = judged.scores(c, "cat")
        -- One increasing map for each concept, which changes no AP, is all that the folds share.
        local function shape(scores)
          local function log_odds(position)
            return math.log(scores[position] / (1 - scores[position]))
          end
          return tables.map(base.sequence(1, 18):values(), function(position)
            return (log_odds(position) - log_odds(1)) / (log_odds(3) - log_odds(1))
          end)
        end
        support.assert_close(shape(before), shape(after), 1e-3)
        assert.not_equal(before[19], after[19])
      end
    )
  end

  it("scores near chance when only near-copies within a video could tell the label", function()
    local c, random, rows = judged.catalogue(60, 4), base.random(3), {}
    local videos = random:matrix(60, 8, "normal")
    for position = 1, #c do
      rows[position] = (position + 3) // 4
    end
    c:import_feature("copies", videos:take(rows))
    assert(c:learn(judged.labels(60)).mean_ap < 0.5)
  end)

  it("scores a present concept higher, whichever class comes first", function()
    local c = judged.collection()
    for class = 1, 2 do
      local rows = {}
      for shot in c:shots() do
        rows[shot.position] =
          { shot = shot.id, concept = "it", judgement = judged.class(shot.video) == class }
      end
      assert(c:learn(table.move(rows, 1, 60, 1, {})).mean_ap > 0.95)
      assert.equal(class, judged.class(c:shot(c:concept("it"):ids(1)[1]).video))
    end
  end)

  it("never reverses the ranking of 18 examples, whatever the seed", function()
    local c = judged.catalogue(30, 1)
    judged.feature(c, "good", 6)
    for seed = 1, 20 do
      assert.equal(1, c:learn(judged.labels(30, 18), { seed = seed }).test_accuracy)
    end
  end)

  it("gives the same scores on any number of threads", function()
    local c, scores = judged.collection(1), {}
    for _, count in ipairs { 1, 3 } do
      support.with_threads(count, function()
        c:learn(judged.labels(24), { method = "best" })
        scores[#scores + 1] = judged.scores(c, "dog")
      end)
    end
    assert.same(scores[1], scores[2])
  end)

  it("says nothing of BLAS under nested threads, and prints its table", function()
    local c, lines = judged.collection(), { "file,label" }
    for index, row in ipairs(judged.labels(24)) do
      lines[index + 1] = row.file .. "," .. row.label
    end
    local path = support.write("labels.csv", table.concat(lines, "\n"))
    local output, said, status = support.execute {
      "env",
      "OMP_NUM_THREADS=4",
      "OPENBLAS_NUM_THREADS=4",
      support.root .. "/scripts/moonreel",
      "learn",
      c.path,
      path,
      "--method",
      "mkfda",
      "--jobs",
      "4",
    }
    assert.same({ "", 0 }, { said, status })
    assert.matches("held%-out AP.*\nboat +16 +%d%.%d%d%d", output)
    assert.equal(2, select(3, support.moonreel("learn", c.path, path, "--method", "smv")))
    assert.equal(2, select(3, support.moonreel("learn", c.path)))
  end)

  it("gives the same scores when concepts and shots are shared out", function()
    local c, rows = judged.collection(2), judged.labels(24, 18)
    local whole = c:learn(rows)
    local expected = tables.map(judged.NAMES, function(name)
      return judged.scores(c, name)
    end)
    for _, names in ipairs { { "dog", "boat" }, { "cat" } } do
      local path = support.path("trained")
      bundle.save(path, "part", mr.concepts.train(c, rows, { concepts = names }))
      local trained = bundle.load(path, "part")
      local blocks = mr.concepts.score(c, trained, { first = 51 })
      support.raises("each of the 72 shots once", mr.concepts.store, c, trained, blocks)
      tables.extend(blocks, mr.concepts.score(c, trained, { last = 50 }))
      local first = mr.concepts.store(c, trained, blocks).concepts[1]
      assert.equal(whole.concepts[tables.invert(judged.NAMES)[first.name]].ap, first.ap)
    end
    for index, name in ipairs(judged.NAMES) do
      support.assert_close(expected[index], judged.scores(c, name), 1e-5)
    end
  end)

  for _, method in ipairs { "svm", "mkfda" } do
    it(
      method .. " uses a feature where shots have it, and does not learn from its absence",
      function()
        local c = judged.catalogue(60, 2)
        judged.feature(c, "noise", 0)
        judged.feature(c, "sound", 5, function(shot)
          return shot.video <= 30 or judged.class(shot.video) == 1
        end)
        c:learn(judged.labels(54), { method = method })
        local cat, boat = judged.scores(c, "cat"), judged.scores(c, "boat")
        local right, silent_boats = 0, 0
        for video = 1, 30 do
          right = right + ((judged.class(video) == 2) == (cat[2 * video] > 0.5) and 1 or 0)
        end
        assert(right >= 28 and #c:concept("cat") == 120)
        -- No silent shot is a boat, but a third of all shots are.
        for video = 32, 60, 3 do
          silent_boats = silent_boats + boat[2 * video] + boat[2 * video + 2]
        end
        assert.near(1 / 3, silent_boats / 20, 0.15)
      end
    )
  end

  it("warns of concepts whose examples cannot be held out", function()
    local c, rows = judged.collection(), judged.labels(12)
    rows[13] = { file = "13/clip.mp4", label = "one shot", ["end"] = 10 }
    rows[14] = { file = "14/clip.mp4", label = "one video" }
    for _, method in ipairs { "svm", "best", "bayes", "forward" } do
      local said, report = support.logged(function()
        return c:learn(rows, { method = method })
      end)
      assert.matches("'one shot' has too few examples", said)
      assert.matches("'one video', so its AP is optimistic", said)
      assert.is_nil(report.concepts[4].ap)
      assert.equal(72, #c:concept("one shot"))
    end
  end)

  it("refuses what it cannot do, and stores nothing", function()
    local c, rows = judged.collection(), judged.labels(12)
    for message, opts in pairs {
      ["did you mean 'svm'"] = { method = "smv" },
      ["did you mean 'frames'"] = { frame = "max" },
      ["did you mean 'good'"] = { features = "god" },
      ["did you mean 'cat'"] = { concepts = { "cta" } },
      ["runs must list"] = { method = "fuse", runs = {} },
      ["source is required"] = { method = "cross-domain" },
    } do
      support.raises(message, c.learn, c, rows, opts)
    end
    support.raises("'boat' has no negative example", c.learn, c, judged.labels(1))
    support.raises("'boat' has no positive example", c.learn, c, judged.labels(3, 0))
    support.raises("has no features", c.learn, judged.catalogue(3, 1), judged.labels(3))
    assert.same({}, c:concepts())
  end)
end)
