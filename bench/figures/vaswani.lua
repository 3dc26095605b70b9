-- BM25 on Vaswani's 11,429 abstracts and 93 topics, to depth 1,000.
local mr = require("moonreel")

local folder = require("bench.datasets").folder("vaswani")
local topics = mr.read_topics(folder .. "/topics.tsv")

local function run(name, analysis, opts)
  local index, scores = mr.text.index(folder .. "/docs.tsv.gz", analysis), {}
  for _, topic in ipairs(topics) do
    scores[topic.id] = index:search(topic.text, opts)
  end
  return { name, scores }
end

print(mr.experiment {
  qrels = folder .. "/qrels",
  measures = { "map", "ndcg" },
  runs = {
    run("defaults"),
    run("expand = 10", nil, { expand = 10 }),
    run("stop words kept", nil, { stop_words = "keep" }),
    run("no stemming", { stem = false }),
  },
})
