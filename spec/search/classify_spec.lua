local base = require("moonreel.native.base")
local classify = require("moonreel.search.classify")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function ids(first, last, step)
  local list = {}
  for position = first, last, step or 1 do
    list[#list + 1] = "s" .. position
  end
  return list
end

describe("classify", function()
  local c = invented.collection(20, 10)
  local rows = invented.clusters(200, 16, 5, 0.5)
  c:import_feature("x", rows)

  it("ranks the class of the examples first, though the random negatives include it", function()
    assert.same(
      tables.keys(tables.invert(ids(5, 200, 5))),
      tables.keys(classify(c, ids(5, 15, 5)):top(40):totable())
    )
  end)

  it("agrees with the SVM learner on the feature itself", function()
    local positives, negatives = { 5, 10, 15, 20 }, { 1, 2, 3, 4, 6, 7, 8, 9 }
    local labels = { 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1 }
    local trained = rows:take(tables.extend(positives, negatives))
    local opts = { method = "svm", kernel = "rbf", cost = 1, gamma = 1, calibrate = false }
    local expected = mr.learn.fit(trained, labels, opts):decide(rows)
    local marked = tables.extend(ids(1, 4), ids(6, 9))
    support.assert_close(
      expected,
      classify(c, ids(5, 20, 5), marked, { negatives = 0, gamma = 1 }):column(),
      0.02
    )
  end)

  it("depends on the seed and not on the threads", function()
    local function scores(seed)
      return classify(c, "s1", nil, { seed = seed, negatives = 30 }):column():bytes()
    end
    assert.equal(
      support.with_threads(1, function()
        return scores(1)
      end),
      support.with_threads(3, function()
        return scores(1)
      end)
    )
    assert.not_equal(scores(1), scores(2))
  end)

  it("leaves out shots that lack the feature, also among the negatives", function()
    local partial = invented.collection(2, 10)
    partial:import_feature("x", rows:slice(1, 10), { ids = ids(1, 10) })
    local found = classify(partial, "s5", { "s1", "s5", "s20" })
    assert.same({ 10, "s5", "s10" }, { #found, table.unpack(found:ids(2)) })
    support.raises("has no feature that all these examples have", classify, partial, "s20")
  end)

  it("works with one, two and identical shots", function()
    for count = 1, 7 do
      local small = invented.collection(1, count)
      small:import_feature("x", count == 7 and base.filled(7, 4, 1) or rows:slice(1, count))
      local found = classify(small, "s1")
      assert.equal(count, #found)
      assert.near(select(2, found:range()), found:get("s1"), count == 7 and 2 or 0)
    end
  end)

  it("finds the exact head of a large collection from one scan of each feature", function()
    local large = invented.collection(60, 200)
    large:import_feature("x", invented.clusters(#large, 64, 40, 2))
    large:import_feature("y", invented.clusters(#large, 20, 40, 2, 2))
    local examples = ids(40, 400, 40)
    local exact = classify(large, examples, nil, { depth = #large })
    local fast = classify(large, examples, nil, { depth = 300 })
    assert.equal(#large, #fast)
    assert.is_true(#fast:top(300):only(exact:top(300)) >= 297)
    for _, hit in ipairs(fast:ranking(200)) do
      assert.near(exact:get(hit.id), hit.score, 1e-4)
    end
    assert.is_true(#fast:top(3000):only(exact:top(3000)) >= 2500)
  end)

  it("names what is wrong", function()
    support.raises("no examples were given", classify, c, {})
    support.raises("has no shot 'nope'", classify, c, "s1", { "nope" })
    support.raises("did you mean 'cost'", classify, c, "s1", nil, { cots = 1 })
  end)
end)
