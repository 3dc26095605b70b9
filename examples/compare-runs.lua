-- Writes two TREC runs, then compares the files, as one would anybody's runs, in a LaTeX table.
-- moonreel run examples/compare-runs.lua DEMO_FOLDER
local mr = require("moonreel")

local folder = arg[1]
local c = mr.open(folder .. "/demo.reel")

local plain, spread = {}, {}
for _, topic in ipairs(mr.read_topics(folder .. "/topics.tsv")) do
  plain[topic.id] = c:transcript(topic.text)
  spread[topic.id] = plain[topic.id]:spread(2)
end

local paths = { plain = os.tmpname(), spread = os.tmpname() }
mr.write_run(paths.plain, plain)
mr.write_run(paths.spread, spread)

local result =
  mr.experiment { qrels = folder .. "/qrels.txt", runs = paths, measures = { "map", "P@5" } }
io.write(result:latex())

os.remove(paths.plain)
os.remove(paths.spread)
