-- Trains a fusion on judged topics, saves it, and answers a new topic with the loaded copy.
-- moonreel run examples/trained-search.lua DEMO_FOLDER
local mr = require("moonreel")

local folder = arg[1]
local c = mr.open(folder .. "/demo.reel")

local strategy, learnt = mr.search.train("weighted_sum", {
  collection = c,
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
})
for _, channel in ipairs { "transcripts", "detectors", "examples" } do
  print(channel, learnt.model.weights[channel])
end

local path = os.tmpname()
mr.search.save(path, strategy)
local found = mr.search.load(path)(c, "a boat near the beach")
os.remove(path)

print(found:top(5))
print(found:explain(found:ids(1)[1]))
