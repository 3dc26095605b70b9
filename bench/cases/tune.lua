-- Finds the weights of five loaded runs that give the best MAP, on a grid, beside ranx's
-- optimize_fusion with its functions already compiled. Both must choose the same weights.
-- Our side does more: it also cross-validates the choice and fuses every topic. The grid is coarse
-- because ranx takes minutes on a finer one; a finer one spreads our fixed costs further.
local mr = require("moonreel")
local runs = require("bench.runs")
local tables = require("moonreel.util.tables")

local STEP, DEPTH = 0.5, 1000

return function(compare, scratch)
  local paths, qrels_path, label = runs(scratch)
  local qrels = mr.read_qrels(qrels_path)
  local loaded = tables.map(paths, function(path)
    return mr.read_run(path)
  end)
  compare {
    peer = "ranx optimize_fusion",
    size = label .. ", 15 weightings",
    inputs = { paths = paths, qrels = qrels_path, step = STEP, metric = "map@" .. DEPTH },
    rounds = 1,
    ours = function()
      local method = mr.tune("wsum", { weights = mr.weights(#paths, STEP) })
      return mr.fuse(loaded, { method = method, qrels = qrels, depth = DEPTH }).params.weights
    end,
    agree = function(ours, theirs)
      for index, weight in ipairs(theirs) do
        assert(ours[index] == weight, "the best weights differ")
      end
    end,
  }
end
