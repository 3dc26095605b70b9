local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local learn = require("moonreel.learn")
local methods = require("moonreel.learn.methods")
local support = require("spec.support")

describe("mr.learn", function()
  local rows, labels = labelled.clusters(90, 3)
  local unseen, truth = labelled.clusters(60, 3, { seed = 2 })

  for _, method in ipairs(methods.names) do
    it("fits, scores, saves and loads " .. method .. ", the same on any threads", function()
      local function fit()
        return learn.fit(rows, labels, { method = method, seed = 5 })
      end
      local model, path = support.with_threads(1, fit), support.path("model")
      local scores = model:score(unseen)
      assert.is_true(labelled.mean(learn.ap(scores, truth)) > 0.9)
      assert.equal(scores, support.with_threads(3, fit):score(unseen))
      model:save(path)
      support.assert_close(scores, learn.load(path):score(unseen), 1e-4)
      assert.equal(0, model:score(unseen:slice(1, 0)):rows())
    end)
  end

  it("gives the same model from rows, their kernel or their distances", function()
    local fixed = { cost = 1, gamma = 1, tolerance = 1e-6 }
    local expected = learn.fit(rows, labels, fixed):decide(unseen)
    local native = require("moonreel.native.learn")
    local distances = native.squared_distances(rows)
    local gamma = 1 / labelled.mean(distances:values())
    for kernel, data in pairs {
      distances = { distances, native.squared_distances(unseen, rows) },
      precomputed = {
        learn.kernel("rbf", rows, nil, gamma),
        learn.kernel("rbf", unseen, rows, gamma),
      },
    } do
      fixed.kernel = kernel
      local path = support.path("model")
      learn.fit(data[1], labels, fixed):save(path)
      support.assert_close(expected, learn.load(path):decide(data[2]), 1e-3)
    end
  end)

  it("combines features by the weighted mean of their normalised distances", function()
    local native = require("moonreel.native.learn")
    local left, right = rows:columns { 1, 2 }, native.affine(rows:columns { 3 }, { 100 }, { 0 })
    local parts = { native.squared_distances(left), native.squared_distances(right) }
    local weights =
      { 0.75 / labelled.mean(parts[1]:values()), 0.25 / labelled.mean(parts[2]:values()) }
    local distances, fixed = native.blend(parts, weights), { cost = 1, gamma = 1, tolerance = 1e-6 }
    local expected = learn.fit({ { rows = distances, kernel = "distances" } }, labels, fixed)
    for _, channel in ipairs { false, "both" } do
      local data = { { rows = left, weight = 3 }, { rows = right } }
      data[1].channel, data[2].channel = channel or nil, channel or nil
      support.assert_close(
        expected:decide(distances),
        learn.fit(data, labels, fixed):decide(data),
        1e-3
      )
    end
  end)

  it("scores near chance when labels only tell videos apart", function()
    local random, shots, signs, videos = base.random(4), {}, {}, {}
    for video = 1, 60 do
      local scene = random:matrix(1, 8, "normal"):values()
      for _ = 1, 4 do
        scene[1] = scene[1] + 0.01 * random:normal()
        table.insert(shots, { table.unpack(scene) })
        table.insert(signs, video % 5 == 0 and 1 or -1)
        table.insert(videos, video)
      end
    end
    assert.is_true(select(2, learn.cross_validate(shots, signs, { groups = videos }))[1] < 0.4)
    assert.is_true(select(2, learn.cross_validate(shots, signs))[1] > 0.95)
  end)

  it("never reverses a ranking by calibrating it, however few the positives", function()
    for seed = 1, 30 do
      local few, classes = labelled.clusters(18, 6 + seed % 12, { seed = seed, noise = 3 })
      local model = learn.fit(few, classes:columns { 1 })
      local scores, decisions = model:score(few):values(), model:decide(few):values()
      for i = 2, 18 do
        assert.is_true((scores[i] - scores[1]) * (decisions[i] - decisions[1]) >= 0)
      end
      assert.is_true(decisions[1] > labelled.mean(decisions))
    end
  end)

  it("explains bad input", function()
    support.raises("did you mean 'svm'", learn.fit, rows, labels, { method = "smv" })
    support.raises("did you mean 'cost'", learn.fit, rows, labels, { cots = 1 })
    support.raises("did you mean 'chi2'", learn.fit, rows, labels, { kernel = "chi" })
    support.raises("cost must be at least", learn.fit, rows, labels, { cost = { 1, -1 } })
    support.raises("90 examples, but 89 x 3 labels", learn.fit, rows, labels:slice(2))
    support.raises("no negative (-1; 0 is unlabelled)", learn.fit, { { 1 }, { 2 } }, { 1, 0 })
    support.raises("row 2 of 'data' holds NaN", learn.fit, { { 1 }, { 0 / 0 } }, { 1, -1 })
    support.raises("too large to compare", learn.fit, { { 1 }, { 1e30 } }, { 1, -1 })
    support.raises("2 groups", learn.fit, rows, labels, { groups = { 1, 2 } })
    local model = learn.fit(rows, labels)
    support.raises("2 columns, but the model has 6", model.score, model, { { 1, 2 } })
    support.raises("not a moonreel model file", learn.load, support.write("model", "return 1"))
  end)
end)
