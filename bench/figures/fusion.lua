-- The table in doc/fusion.md: fusions of the five CLEF eHealth 2015 runs. What is tuned or trained
-- is cross-validated over the 66 topics in five folds.
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local folder = os.getenv("MOONREEL_DATA") .. "/fusion-clef2015/"
local qrels = mr.read_qrels(folder .. "qrels.graded.txt.gz")
local runs = tables.map(files.list(folder .. "runs"), function(name)
  return mr.read_run(folder .. "runs/" .. name)
end)

local rows = { { "run", "map", "P_10", "ndcg_cut_10" } }
local function report(name, run)
  local all = mr.eval.evaluate(run, qrels, { measures = { "map", "P.10", "ndcg_cut.10" } }).all
  rows[#rows + 1] = tables.map(rows[1], function(column, index)
    return index == 1 and name or ("%.4f"):format(all[column])
  end)
end

for _, run in ipairs(runs) do
  report(run.name, run)
end
for method in ("combsum combmnz rrf borda condorcet"):gmatch("%S+") do
  report(method, mr.fuse(runs, { method = method }))
end
for method in ("ibm mapfuse posfuse slidefuse probfuse segfuse bayesfuse svmrank"):gmatch("%S+") do
  report(method, mr.fuse(runs, { method = method, qrels = qrels }))
end
local tuned = mr.tune("wsum", { weights = mr.weights(#runs, 0.1) })
report("wsum, tuned", mr.fuse(runs, { method = tuned, qrels = qrels }))
print(format.table(rows))
