local measures = require("moonreel.eval.measures")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("names of measures", function()
  it("come in trec_eval's spellings and in those of papers", function()
    for given, printed in pairs {
      ["P.10"] = "P_10",
      ["P@10"] = "P_10",
      ["nDCG@20"] = "ndcg_cut_20",
      ["AP@100"] = "map_cut_100",
      ["RR@10"] = "recip_rank_10",
      ["iprec_at_recall_0.10"] = "iprec_at_recall_0.10",
      ["rbp.p=0.8"] = "rbp_p=0.8",
      ndcg_cut_10 = "ndcg_cut_10",
      iP10 = "iP10",
      MAP = "map",
    } do
      assert.equal(printed, measures.single(given).name)
    end
  end)

  it("are joined, and put in trec_eval's order", function()
    local selected = measures.select { "ndcg", "P.10", "map", "P.5", "AP" }
    assert.same({ "map", "P_5", "P_10", "ndcg" }, tables.pluck(selected, "name"))
  end)

  it("are checked", function()
    for given, message in pairs {
      mpa = "did you mean 'map'",
      bperf = "did you mean 'bpref'",
      P = "'P' is 9 measures",
      P_0 = "'0' is not a number from 1",
      ["map.10"] = "map takes no parameters",
      ["ndcg.10"] = "ndcg_cut.10 for a cutoff",
      ["utility.1,2"] = "expected 4 numbers",
      ["iprec_at_recall.2"] = "not a number from 0 to 1",
      gm_map = "no number for a single topic",
    } do
      support.raises(message, measures.measure, given)
    end
  end)
end)
