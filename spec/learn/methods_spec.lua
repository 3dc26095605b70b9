local Problem = require("moonreel.learn.problem")
local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local learn = require("moonreel.learn")
local methods = require("moonreel.learn.methods")
local native = require("moonreel.native.learn")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local rows, labels = labelled.clusters(150, 3, { noise = 0.8 })
local unseen, truth = labelled.clusters(90, 3, { noise = 0.8, seed = 2 })

local function with_noise(signal, seed)
  local noise = base.random(seed):matrix(signal:rows(), 6, "normal")
  return { { name = "signal", rows = signal }, { name = "noise", rows = noise } }
end

local function mean_ap(model, data)
  return labelled.mean(learn.ap(model:score(data), truth))
end

describe("every method", function()
  for _, method in ipairs(methods.names) do
    it(method .. " learns from one positive, from repeated rows and from partial labels", function()
      local few = { { 0, 1 }, { 5, 5 }, { 5, 5 }, { 6, 4 }, { 4, 6 } }
      local model = learn.fit(
        few,
        { { 1, -1 }, { -1, 1 }, { -1, 0 }, { -1, 1 }, { 0, 1 } },
        { method = method }
      )
      local scores = model:score { { 0, 0 }, { 5, 5 } }
      assert.is_true(scores:get(1, 1) > scores:get(2, 1) and scores:get(1, 2) < scores:get(2, 2))
      assert.matches("%d", model:describe(2))
    end)

    it(method .. " gives probabilities that average near the prior", function()
      local scores =
        learn.fit(with_noise(rows, 1), labels, { method = method }):score(with_noise(unseen, 2))
      assert.near(1 / 3, labelled.mean(scores:values()), 0.06)
      assert.is_true(labelled.mean(learn.ap(scores, truth)) > 0.85)
    end)
  end
end)

describe("srkda", function()
  it("fuses kernels by their share of validation AP", function()
    local data = with_noise(rows, 1)
    local settings = learn.fit(data, labels, { method = "srkda" }).state.settings[1]
    assert.near(1, settings[1].weight + settings[2].weight, 1e-9)
    assert.is_true(settings[1].weight > 0.6)
    assert.is_true(
      mean_ap(learn.fit(rows, labels, { method = "srkda", validation = "groups" }), unseen) > 0.9
    )
  end)

  it("raises the ridge for a kernel that is not positive definite", function()
    local opts = { method = "srkda", kernel = "precomputed", delta = 0.002, calibrate = false }
    assert.equal("delta 2", learn.fit({ { 1, 2 }, { 2, 1 } }, { 1, -1 }, opts):describe())
  end)
end)

describe("mkfda", function()
  it("shows the weights, which favour the kernel that tells the classes apart", function()
    local model = learn.fit(with_noise(rows, 1), labels, { method = "mkfda", p = 1, lambda = 10 })
    assert.is_true(model.state.weights[1][1] > 0.7)
    assert.matches("^lambda 10; signal [%d.]+, noise [%d.]+$", model:describe())
  end)
end)

describe("pcs3vm", function()
  local few = base.stack { labels:slice(1, 30), base.filled(120, 3, 0, "i8") }
  local function decide(data, queries, opts)
    opts = tables.merge({ method = "pcs3vm", dims = 3, calibrate = false }, opts)
    return learn.fit(data, few, opts):decide(queries)
  end

  it("gives one model by its linear, kernel and Nystrom routes", function()
    local linear = decide(rows, unseen, { kernel = "linear" })
    local kernel, against = learn.kernel("linear", rows), learn.kernel("linear", unseen, rows)
    support.assert_close(linear, decide(kernel, against, { kernel = "precomputed" }), 0.01)
    local said, scores = support.logged(function()
      return decide(kernel, against, { kernel = "precomputed", landmarks = 20 })
    end)
    assert.matches("150 examples by 20 landmarks", said)
    support.assert_close(linear, scores, 0.01)
  end)

  it("keeps only its landmarks, and learns from unlabelled examples", function()
    local model = learn.fit(rows, few, { method = "pcs3vm", landmarks = 40 })
    assert.equal(40, model.basis.count)
    assert.is_true(mean_ap(model, unseen) > 0.85)
    assert.are_not.equal(decide(rows, unseen), decide(rows, unseen, { unlabelled = 0 }))
    assert.equal(40, learn.fit(rows, few, { method = "pcs3vm", unlabelled = 10 }).basis.count)
  end)
end)

describe("rsbag", function()
  it("splits 60/10/30 without dividing a video", function()
    local videos = tables.map(labels:totable(), function(_, i)
      return { (i - 1) // 3 }
    end)
    local problem = Problem.new(learn.examples(rows), labels, base.matrix(videos, "i32"), 1)
    for part, signs in ipairs(require("moonreel.learn.rsbag").split(problem)) do
      local members = native.nonzero_rows(signs)
      assert.equal(({ 90, 15, 45 })[part], members:rows())
      assert.equal(
        members:rows() / 3,
        #tables.keys(tables.invert(problem.groups:take(members):values()))
      )
    end
  end)

  it("learns by every selection, on random subspaces of histograms", function()
    local function histograms(values)
      return native.blend({ values }, { 0.5 }, { exponential = true }):astype("root8")
    end
    for _, selection in ipairs { "greedy", "combined", "all" } do
      local opts =
        { method = "rsbag", selection = selection, subspace = 0.6, bags = 8, samples = 50 }
      local model = learn.fit(histograms(rows), labels, opts)
      assert.is_true(mean_ap(model, histograms(unseen)) > 0.75)
      assert.matches("of 8 base models (" .. selection, model:describe(), 1, true)
      assert.equal(4, model.state.packs[1].columns:rows())
    end
  end)

  it("depends on its seed, and explains bad options", function()
    local function decide(opts)
      return learn
        .fit(rows, labels, tables.merge({ method = "rsbag", bags = 1 }, opts))
        :decide(unseen)
    end
    assert.are_not.equal(decide { seed = 1 }, decide { seed = 2 })
    support.raises("did you mean 'zscore'", decide, { normalise = "zcsore" })
    support.raises("needs at least one value", decide, { ratio = {} })
    support.raises("needs vectors", decide, { kernel = "precomputed" })
  end)
end)

describe("signatures", function()
  it("are compared and learnt from, whatever their lengths", function()
    local function around(x)
      return { { 1, x, 0 }, { 3, x, 4 } }
    end
    local point, data =
      learn.signatures { { { 5, 0, 4 } } },
      learn.signatures { around(0), around(1), around(8), around(9) }
    assert.near(math.exp(-1), learn.kernel("emd", point, data):get(1, 1), 1e-6)
    local path = support.path("model")
    learn.fit(data, { 1, 1, -1, -1 }):save(path)
    local model = learn.load(path)
    local decisions = model:decide(learn.signatures { { { 1, 0, 3 } }, { { 1, 9, 3 } } })
    assert.is_true(decisions:get(1) > 0 and decisions:get(2) < 0)
    support.raises(
      "1 coordinates, but the model's have 2",
      model.score,
      model,
      learn.signatures { { { 1, 0 } } }
    )
    support.raises("mr.learn.signatures", learn.kernel, "emd", rows)
  end)
end)
