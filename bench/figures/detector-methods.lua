-- Every method, and the papers' runs, on the three labelled sets; then two methods on flowers17 with
-- the `full` preset. All runs on one set share its distances, which the first line pays for.
-- Arguments: a preset other than `standard`, and the names of sets.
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

local function runs_for(c)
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
  for _, name in ipairs(PAPERS) do
    local run = dofile(arg[0]:match("^(.-)bench/figures/") .. "scripts/runs/" .. name .. ".lua")
    runs[#runs + 1] = type(run) == "function" and run(c) or run
  end
  return runs
end

local names = arg[2] and { table.unpack(arg, 2) } or { "scenes15", "flowers17", "ucf11-subset" }
for _, name in ipairs(names) do
  local c <close>, labels = datasets.open(name, arg[1])
  print(name)
  local has_folds = name == "ucf11-subset" -- instead of test rows
  print(mr.concepts.compare(c, labels, runs_for(c), { folds = has_folds }))
end

if not arg[1] then
  local c <close>, labels = datasets.open("flowers17", "full")
  print("flowers17, full preset")
  print(mr.concepts.compare(c, labels, { "mkfda", "rsbag" }, { folds = false }))
end
