local helper = require("spec.support.scores")
local json = require("dkjson")
local mr = require("moonreel")
local rules = require("moonreel.fusion.rules")
local support = require("spec.support")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local of = mr.scores.from_table

describe("the fusion rules", function()
  local ranx = json.decode(support.read("spec/fusion/ranx_expected.json"), 1, nil, nil)
  for _, case in ipairs(ranx.cases) do
    it(("agree with ranx on %s after %s"):format(case.method, case.norm), function()
      local runs, expected = case.runs or ranx.runs, {}
      local opts = { method = case.method, norm = case.norm, params = case.params }
      if training.is_trainable(rules.find(case.method)) then
        -- ranx trains on the topics that it fuses, which here takes a second call.
        opts.params = mr.fuse(runs, tables.merge(opts, { qrels = ranx.qrels })).params
      end
      for index, id in ipairs(ranx.ids) do
        expected[id] = case.scores[index] or nil
      end
      helper.assert_scores(expected, mr.fuse(runs, opts).scores["1"], 1e-8)
    end)
  end

  it("average over all sources, and multiply what all of them list", function()
    local sources = { of { a = 4, b = 2 }, of { a = 1, c = 3 } }
    helper.assert_scores({ a = 2.5, b = 1, c = 1.5 }, mr.fusion.average(sources))
    local weighted = mr.fusion.weighted_average(sources, { weights = { 3, 1 } })
    helper.assert_scores({ a = 3.25, b = 1.5, c = 0.75 }, weighted)
    helper.assert_scores({ a = 4 }, mr.fusion.product(sources))
  end)

  it("count ranks from 1, and credit nothing that a source never returned", function()
    local fused = mr.fusion.rrf { of { a = 9, both = 8 }, of { b = 9, both = 8 } }
    helper.assert_scores({ both = 2 / 62, a = 1 / 61, b = 1 / 61 }, fused)
  end)

  it("all accept a run that lacks a topic", function()
    local runs, qrels = helper.rival_runs(4, tostring)
    runs[2].scores["3"] = nil
    for name in pairs(rules.sources) do
      local opts =
        { method = name, qrels = training.is_trainable(rules.find(name)) and qrels or nil }
      local said, fused = support.logged(function()
        return mr.fuse(runs, opts)
      end)
      assert.matches("b has no results for 1 topic of 4", said)
      assert.equal(name == "product" and 0 or 3, #fused.scores["3"], name)
    end
  end)

  it("explain misuse", function()
    local sources, runs = { of { a = 1 }, of { a = 2 } }, helper.rival_runs(2, tostring)
    support.raises("did you mean 'combmnz'", mr.fuse, sources, { method = "combnmz" })
    support.raises("did you mean 'zscore'", mr.fuse, sources, { norm = "zscor" })
    support.raises("did you mean 'weights'", mr.fusion.wsum, sources, { weight = { 1, 2 } })
    support.raises("1 weights were given for 2", mr.fusion.wsum, sources, { weights = { 1 } })
    support.raises("has to be trained", mr.fuse, sources, { method = "posfuse" })
    support.raises("needs qrels", mr.fuse, runs, { method = "posfuse" })
    support.raises("must return Scores", mr.fuse, sources, { method = rawlen })
  end)

  support.with_data("fusion-clef2015", function(folder)
    local runs, qrels
    setup(function()
      qrels = mr.read_qrels(folder .. "/qrels.graded.txt.gz")
      runs = tables.map(require("moonreel.util.files").list(folder .. "/runs"), function(name)
        return mr.read_run(folder .. "/runs/" .. name)
      end)
    end)
    local summary = support.read(folder .. "/expected/summary.tsv")
    for name, map, precision, ndcg in summary:gmatch("\n(%S+)\t(%S+)\t(%S+)\t(%S+)") do
      it("reproduce " .. name .. " of the CLEF runs", function()
        local fused = mr.fuse(runs, { method = name:match("^%a+"), norm = name:match("-(%a+)") })
        for topic, expected in
          pairs(mr.read_run(folder .. "/expected/" .. name .. ".top20.run").scores)
        do
          helper.assert_scores(expected:totable(), fused.scores[topic]:top(20), 1e-8)
        end
        local all =
          mr.eval.evaluate(fused, qrels, { measures = { "map", "P.10", "ndcg_cut.10" } }).all
        local figures = ("%.4f %.4f %.4f"):format(all.map, all.P_10, all.ndcg_cut_10)
        assert.equal(table.concat({ map, precision, ndcg }, " "), figures)
      end)
    end
  end)
end)
