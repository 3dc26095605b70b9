-- Every method, and the papers' runs, on the three labelled sets with the `full` preset. All runs on
-- one set share its distances, which the first line pays for. Takes data set names, or does all.
local datasets = require("bench.datasets")
local mr = require("moonreel")

local PAPERS = {
  "ibm-baseline",
  "ibm-base-ssl",
  "ibm-bnet",
  "ibm-bor",
  "mediamill-joe",
  "mediamill-william",
  "mediamill-jack",
  "mediamill-averell",
  "mediamill-rantanplan",
  "mediamill-luke",
}

local function runs_for(c, has_frames)
  local runs = {
    { title = "distances", cost = 10, gamma = 1, calibrate = false },
    "svm",
    "srkda",
    "mkfda",
    "pcs3vm",
    "forward",
    "rsbag",
    "best",
    { title = "bayes on svm", method = "bayes" },
  }
  for _, frames in ipairs(has_frames and { "key", "max", "best" } or {}) do
    runs[#runs + 1] = { title = "svm, frames " .. frames, frames = frames }
  end
  for _, name in ipairs(PAPERS) do
    local run = dofile(arg[0]:match("^(.-)bench/figures/") .. "scripts/runs/" .. name .. ".lua")
    runs[#runs + 1] = type(run) == "function" and run(c) or run
  end
  return runs
end

for _, name in ipairs(arg[1] and arg or { "scenes15", "flowers17", "ucf11-subset" }) do
  local c <close>, labels = datasets.open(name, "full")
  local clips = name == "ucf11-subset" -- it has folds instead of test rows
  print(name)
  print(mr.concepts.compare(c, labels, runs_for(c, clips), { folds = clips }))
end
