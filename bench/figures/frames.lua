-- Mean AP on ucf11-subset from the key frame alone, and from all frames pooled by MAX and by AVG.
local datasets = require("bench.datasets")
local format = require("moonreel.util.format")

local RUNS =
  { { "key", "key" }, { "key", "max" }, { "key", "avg" }, { "all", "max" }, { "all", "avg" } }

local c <close>, labels = datasets.open("ucf11-subset", "full")
local rows = { { "trained on", "scored by", "mean AP" } }
for _, run in ipairs(RUNS) do
  local report = c:learn(labels, { train_on = run[1], frames = run[2] })
  rows[#rows + 1] = { run[1], run[2], ("%.3f"):format(report.mean_ap) }
end
print(format.table(rows))
