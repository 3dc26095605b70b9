-- MediaMill's eight automatic search runs, and the report that compares them:
--
--   moonreel run scripts/runs/search.lua COLLECTION TOPICS QRELS FOLDER
--
-- Writes FOLDER/NAME.run for each strategy, and report.html, report.md and report.csv. A fusion
-- answers each topic with what it learnt on other topics.
local files = require("moonreel.util.files")
local mr = require("moonreel")

local collection, topics, qrels, folder = ...
if not folder then
  io.stderr:write("Usage: moonreel run scripts/runs/search.lua COLLECTION TOPICS QRELS FOLDER\n")
  os.exit(2)
end

local strategies = {}
for index, run in ipairs(require("moonreel.search.catalogue").RUNS) do
  strategies[index] = { run[1], mr.search[run[1]] }
end

files.make_folder(folder)
local experiment = mr.experiment {
  title = "MediaMill's eight search runs",
  collection = collection,
  topics = topics,
  qrels = qrels,
  strategies = strategies,
  baseline = "detectors",
}
for _, system in ipairs(experiment.systems) do
  mr.write_run(("%s/%s.run"):format(folder, system.name), system.run)
end
for _, extension in ipairs { "html", "md", "csv" } do
  experiment:save(("%s/report.%s"):format(folder, extension), { per_topic = true })
end
print(experiment)
