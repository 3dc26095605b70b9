local helper = require("spec.support.scores")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function blend(sources, p)
  return p.w * sources[1] + (1 - p.w) * sources[2]
end

local function always()
  return true
end

local function map_of(run, qrels)
  return mr.eval.evaluate(run, qrels).all.map
end

describe("mr.tune", function()
  it("finds the best values of a user's rule, by grid and by ascent", function()
    local runs, qrels = helper.rival_runs(6, always)
    for _, search in ipairs { "grid", "ascent" } do
      local tuned = mr.tune(blend, { w = mr.range(0, 1, 0.25) }, { search = search })
      local fused = mr.fuse(runs, { method = tuned, qrels = qrels })
      assert.same({ 0.75, 1 }, { fused.params.w, map_of(fused, qrels) })
      tuned = mr.tune("wsum", { weights = mr.weights(2, 0.25) }, { search = search })
      assert.same({ 0.75, 0.25 }, mr.fuse(runs, { method = tuned, qrels = qrels }).params.weights)
    end
  end)

  it("never scores a topic with values that were chosen on it", function()
    -- What is best on the odd topics is worst on the even ones, and these are the two folds.
    local runs, qrels = helper.rival_runs(6, function(topic)
      return topic % 2 == 1
    end)
    for _, method in ipairs { mr.tune(blend, { w = { 0, 1 } }), "mapfuse" } do
      local fused = mr.fuse(runs, { method = method, qrels = qrels, folds = 2 })
      assert.near(1 / 3, map_of(fused, qrels), 1e-12)
    end
  end)

  it("fuses unjudged topics with what all judged ones chose, and they are not averaged", function()
    local runs, qrels = helper.rival_runs(4, always)
    qrels["4"] = nil
    local fused = mr.fuse(runs, { method = mr.tune(blend, { w = { 0, 1 } }), qrels = qrels })
    assert.equal("x", fused.scores["4"]:ids()[1])
    local evaluation = mr.eval.evaluate(fused, qrels)
    assert.same({ 1, { "4" } }, { evaluation.all.map, evaluation.unjudged })
  end)

  it("gives a plain function nothing but its own parameters", function()
    local runs, qrels = helper.rival_runs(4, always)
    local function strict(sources, params)
      assert.same({ "w" }, tables.keys(params))
      return blend(sources, params)
    end
    assert.equal(
      1,
      mr.fuse(runs, { method = mr.tune(strict, { w = { 0, 1 } }), qrels = qrels }).params.w
    )
  end)

  it("tunes a rule that is itself trained", function()
    local runs, qrels = helper.rival_runs(6, always)
    local tuned = mr.tune("slidefuse", { window = { 5, 0 } })
    assert.equal(0, mr.fuse(runs, { method = tuned, qrels = qrels }).params.window)
  end)

  it("lets IBM's search find that the better source should weigh more", function()
    local runs, qrels = helper.rival_runs(6, always)
    local fused = mr.fuse(runs, { method = mr.fusion.ibm, qrels = qrels })
    assert.same({ "raw", "weighted_average" }, { fused.params.norm, fused.params.aggregate })
    support.assert_close({ 1, 1 / 3 }, fused.params.weights, 1e-12)
    assert.near((3 + 1 / 3) / (1 + 1 / 3), fused.scores["1"]:get("x"), 1e-12)
  end)

  it("lets SVM-Rank find the weights of greatest margin", function()
    -- The pairs differ by (1, -1) and (0.5, -0.5), so the shortest w with both margins 1 is (1, -1).
    local runs, qrels = helper.rival_runs(6, always)
    local fused = mr.fuse(runs, { method = "svmrank", qrels = qrels })
    support.assert_close({ 1, -1 }, fused.params.weights, 1e-3)
    assert.equal(1, map_of(fused, qrels))
    local nothing_found = { ["1"] = { other = 1 }, ["2"] = { other = 1 } }
    support.raises("no source lists", mr.fuse, runs, { method = "svmrank", qrels = nothing_found })
  end)

  it("trains a fusion of strategies, running each once for a topic", function()
    local runs, qrels = helper.rival_runs(3, always)
    local calls, judged = 0, mr.eval.qrels(qrels)
    local strategies = tables.map(runs, function(run)
      return function(_, topic)
        calls = calls + 1
        return mr.scores.from_table(run.scores[topic.id])
      end
    end)
    local strategy = mr.fusion.strategy(strategies, { method = mr.tune(blend, { w = { 0, 1 } }) })
    local cases = tables.map(judged.topics, function(id)
      return { args = { {}, { id = id } }, judgements = judged.judgements[id] }
    end)
    local params = mr.fusion.fit(strategy, cases)
    assert.same({ 1, 6 }, { params.w, calls })
    assert.equal("x", strategy({}, { id = "1" }, params):ids()[1])
  end)

  it("trains the strategies that a fusion is made of, never on the topic that is scored", function()
    local function map_when(first_is_right, method)
      local runs, qrels = helper.rival_runs(6, first_is_right)
      local tuned = mr.tune(function(_, topic, p)
        return mr.scores.from_table(runs[p.run].scores[topic.id])
      end, { run = { 2, 1 } })
      local topics = tables.map(runs[1].topics or tables.keys(qrels), function(id)
        return { id = id }
      end)
      local strategies = { fused = mr.fusion.strategy({ tuned, tuned }, { method = method }) }
      local opts = { topics = topics, qrels = qrels, strategies = strategies, folds = 2 }
      return mr.experiment(opts).systems.fused.mean.map
    end
    for _, method in ipairs { "rrf", "mapfuse" } do
      assert.equal(1, map_when(always, method))
      assert.near(
        1 / 3,
        map_when(function(topic)
          return topic % 2 == 1
        end, method),
        1e-12
      )
    end
  end)

  it("trains on the grades that count as relevant", function()
    local sources = { mr.scores.from_table { x = 2, y = 1 }, mr.scores.from_table { x = 1, y = 2 } }
    local cases = { { args = { sources }, judgements = mr.eval.judgements { x = 1, y = 2 } } }
    local strict = { level = 2 }
    assert.equal(0, mr.fusion.fit(mr.tune(blend, { w = { 1, 0 } }), cases, {}, strict).w)
    assert.same({ 0.5, 1 }, mr.fusion.fit(mr.fusion.mapfuse, cases, {}, strict).models)
  end)

  it("lists exact decimals and every weighting", function()
    assert.same({ 0, 0.1, 0.2, 0.3 }, mr.range(0, 0.3, 0.1))
    assert.same({ 1001, 1001 }, { mr.weights(5).size, #mr.weights(5).all() })
  end)

  it("refuses what it cannot search", function()
    support.raises("must give 1 to", mr.range, 0, 1, 0)
    support.raises("must divide 1", mr.weights, 2, 0.3)
    support.raises("needs a list of values", mr.tune, blend, { w = 0.5 })
    support.raises("ascent", mr.tune, "wsum", { weights = mr.weights(30) }, { search = "grid" })
    local runs, qrels = helper.rival_runs(1, always)
    support.raises("at least 2 judged", mr.fuse, runs, { method = "posfuse", qrels = qrels })
  end)
end)
