-- A strategy of one's own: detectors, raised where the topic's words are said nearby.
-- moonreel run examples/own-strategy.lua DEMO_FOLDER
local mr = require("moonreel")

local folder = arg[1]
local c = mr.open(folder .. "/demo.reel")

local function seen_and_said(collection, topic, params)
  local seen = mr.search.detectors(collection, topic, { selector = "weighted" })
  local said = mr.search.transcripts(collection, topic, { window = 2 })
  return seen * (1 + params.boost * said:maxnorm():fill(0))
end

local text = "an aeroplane over the mountains"
print(mr.search.select_concepts(c, text, { selector = "weighted" }))
print(seen_and_said(c, text, { boost = 1 }):top(5))

print(mr.experiment {
  collection = c,
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
  strategies = {
    detectors = mr.search.detectors,
    seen_and_said = mr.tune(seen_and_said, { boost = { 0, 0.5, 1, 2 } }),
  },
  baseline = "detectors",
})
