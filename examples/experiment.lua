-- Tests whether a tuned mix of speech and detectors beats speech alone.
-- moonreel run examples/experiment.lua DEMO_FOLDER
local mr = require("moonreel")

local folder = arg[1]

local function speech(c, topic)
  return c:transcript(topic.text):minmax()
end

-- The detectors whose names occur in the topic. Tuning asks many times; this runs once a topic.
local named_concepts = mr.shared(function(c, topic)
  local sum = mr.scores.from_table {}
  for _, concept in ipairs(c:concepts()) do
    if topic.text:find(concept.name, 1, true) then sum = sum + c:concept(concept.name) end
  end
  return sum:minmax()
end)

local function mixed(c, topic, p)
  return p.w * named_concepts(c, topic) + (1 - p.w) * speech(c, topic)
end

local result = mr.experiment {
  collection = folder .. "/demo.reel",
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
  strategies = { speech = speech, mixed = mr.tune(mixed, { w = mr.range(0, 1, 0.1) }) },
  baseline = "speech",
}
io.write(result:text { per_topic = true })
print("w in the first fold:", result.systems.mixed.folds[1].w)
