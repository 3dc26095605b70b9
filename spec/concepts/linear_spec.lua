local base = require("moonreel.native.base")
local judged = require("spec.support.judged")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("the fast route", function()
  local c, rows = judged.catalogue(90, 2), judged.labels(90, 45)
  local narrow, random = judged.feature(c, "narrow", 1.5):rows(), base.random(5)
  local mixed = native.product(narrow, random:matrix(6, 4100, "normal"))
  local histograms = native.blend(
    { mixed, random:matrix(180, 4100, "normal") },
    { 0.1, 0.5 },
    { exponential = true }
  )
  c:import_feature("wide", histograms:astype("root8"):astype("f32"), { kernel = "chi2" })

  local function has_route(collection)
    return collection:detector_sets()[1]:model().children[1].linear ~= nil
  end

  it("ranks nearly as the exact route does, on the same scale", function()
    local exact = c:learn(rows)
    local expected = judged.scores(c, "cat")
    assert.is_false(has_route(c))
    local fast = c:learn(rows, { scoring = "fast" })
    assert.is_true(has_route(c))
    assert.equal(exact.mean_ap, fast.mean_ap)
    assert(fast.test_mean_ap > exact.test_mean_ap - 0.03)
    local difference = 0
    for position, score in ipairs(judged.scores(c, "cat")) do
      difference = difference + math.abs(score - expected[position]) / 90
    end
    assert(difference > 0 and difference < 0.1, difference)
  end)

  it("is taken by a large collection, and not for narrow features", function()
    local linear = require("moonreel.concepts.linear")
    local limit = linear.FROM_SHOTS
    finally(function()
      linear.FROM_SHOTS = limit
    end)
    linear.FROM_SHOTS = #c
    for expected, opts in pairs { [true] = {}, [false] = { scoring = "exact" } } do
      c:learn(rows, opts)
      assert.equal(expected, has_route(c))
    end
    c:learn(rows, { features = "narrow" })
    assert.is_false(has_route(c))
  end)

  it("scores a shot the same in any range", function()
    local trained = mr.concepts.train(c, rows, { scoring = "fast" })
    local all = base.stack(tables.pluck(mr.concepts.score(c, trained), "scores"))
    local some = mr.concepts.score(c, trained, { first = 101, last = 107 })[1].scores
    support.assert_close(all:slice(11, 17), some, 1e-6)
  end)
end)
