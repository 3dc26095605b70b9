-- From plain files to each topic's AP, infAP, nDCG, bpref, R-precision, reciprocal rank and nine
-- precisions. The large input is TRECVID 2021's ad-hoc qrels, without the stratum column that the
-- peer cannot read, and a submitted run. The small one is trec_eval's own test pair.
local eval = require("moonreel.eval")
local files = require("moonreel.util.files")

local MEASURES = { "map", "infAP", "ndcg", "bpref", "Rprec", "recip_rank", "P" }

local function agree(ours, theirs)
  for _, topic in ipairs(ours.topics) do
    for name, value in pairs(ours.per_topic[topic]) do
      assert(math.abs(value - theirs[topic][name]) < 1e-6, name .. " differs on topic " .. topic)
    end
  end
end

return function(compare, scratch)
  local data = assert(os.getenv("MOONREEL_DATA"), "set MOONREEL_DATA to the folder of data sets")
  local stratified = files.read_text(data .. "/trecvid/avs.qrels.main.tv21.gz")
  files.write(scratch .. "/qrels", (stratified:gsub(" %d( %-?%d\n)", "%1")))
  files.write(scratch .. "/run", files.read_text(data .. "/trecvid/rucmm.tv21.run.gz"))
  for _, case in ipairs {
    {
      "3,681 judgements, 1,500 results",
      data .. "/trec-eval/qrels.test",
      data .. "/trec-eval/results.test",
    },
    { "124,431 judgements, 20,000 results", scratch .. "/qrels", scratch .. "/run" },
  } do
    local size, qrels, run = table.unpack(case)
    compare {
      peer = "pytrec_eval",
      size = size,
      inputs = { qrels = qrels, run = run, measures = MEASURES },
      ours = function()
        return eval.evaluate(run, qrels, { measures = MEASURES })
      end,
      agree = agree,
    }
  end
end
