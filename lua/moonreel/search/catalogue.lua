-- The built-in strategies by name.
local catalogue = {}

---MediaMill's eight runs, in the order of its paper: a strategy's name, then the paper's.
catalogue.RUNS = {
  { "transcripts", "Pippin" },
  { "detectors", "Sam" },
  { "examples", "Merry" },
  { "weighted_sum", "Gimli" },
  { "learned_rank", "Legolas" },
  { "query_classes", "Aragorn" },
  { "predictive_rerank", "Gandalf" },
  { "rank_all_runs", "Frodo" },
}

---The module of each strategy.
---@type table<string, string>
catalogue.sources = {}
for _, run in ipairs {
  { "default" },
  { "embedding" },
  { "nearest" },
  { "model_vectors" },
  table.unpack(catalogue.RUNS),
} do
  catalogue.sources[run[1]] = "moonreel.search.strategies." .. run[1]
end

return catalogue
