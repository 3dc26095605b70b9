-- Compares ways to make detectors on the same folds, without storing any.
-- moonreel run examples/detection-runs.lua DEMO_FOLDER
local mr = require("moonreel")

local c = mr.open(arg[1] .. "/demo.reel")

local seen = { title = "seen", method = "srkda", frames = "key" }
local said = { title = "said", method = "text" }

print(mr.concepts.compare(c, arg[1] .. "/labels.csv", {
  seen,
  said,
  { title = "both", method = "fuse", runs = { seen, said } },
  { title = "in context", method = "bayes", run = seen },
}))
