-- Tries the rule in rules/agreement.lua on one topic, then tunes it and tests it against others.
-- moonreel run examples/first-fusion-rule.lua build/demo
local agreement = require("rules.agreement")
local mr = require("moonreel")

local folder = assert(arg[1], "give the folder that scripts/demo made")
local c <close> = mr.open(folder .. "/demo.reel")

local topic = mr.read_topics(folder .. "/topics.tsv")[1]
local said = mr.search.transcripts(c, topic):named("said")
local seen = mr.search.detectors(c, topic):named("seen")
local fused = mr.fuse({ said, seen }, { method = agreement })
print(topic.text)
print(fused:top(5))
print(fused:explain(1))

local function fusion(rule)
  return mr.fusion.strategy({ mr.search.transcripts, mr.search.detectors }, { method = rule })
end

print(mr.experiment {
  collection = c,
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
  strategies = {
    transcripts = mr.search.transcripts,
    rrf = fusion("rrf"),
    mine = fusion(agreement),
    tuned = fusion(mr.tune(agreement, { bonus = mr.range(0, 1, 0.1) })),
  },
  baseline = "rrf",
})
