-- Nearest neighbours on each shot's vector of concept scores (IBM's model vectors).
local base = require("moonreel.native.base")
local concept_scores = require("moonreel.search.concept_scores")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local pool_rows = require("moonreel.search.pool")
local query = require("moonreel.search.query")
local scores = require("moonreel.scores")

local OPTIONS = { pool = { "string", default = "mean", choices = { "max", "mean" } } }
local BLOCK_SHOTS = 4096

---A concept without a score counts as absent from the shot.
---@param vectors moonreel.Matrix
---@return moonreel.Matrix
local function complete(vectors)
  return native.merge({ vectors, base.filled(vectors:rows(), vectors:cols(), 0) }, "first")
end

---Ranks shots by exp(-squared distance) between their concept scores and the examples'.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? {pool?: "max"|"mean"} Over the examples (default `mean`).
---@return moonreel.Scores
local function model_vectors(c, topic, params)
  options.expect("model_vectors", "the collection", c, "Collection")
  local examples = query.complete(topic).examples
  local pool = options.check("model_vectors", query.own(params), OPTIONS).pool
  if #examples == 0 or #c == 0 or #concept_scores.names(c) == 0 then return query.nothing(c) end
  local wanted, parts = complete(concept_scores.of_examples(c, examples)), {}
  if wanted:rows() == 0 then return query.nothing(c) end
  for first = 1, #c, BLOCK_SHOTS do
    local some = base.sequence(first, math.min(first + BLOCK_SHOTS - 1, #c))
    local distances = native.squared_distances(wanted, complete(concept_scores.of_shots(c, some)))
    local likeness = native.blend({ distances }, { -1 }, { exponential = true })
    parts[#parts + 1] = pool_rows(likeness, pool)
  end
  return scores.dense(c:items(), base.beside(parts)):named("model vectors")
end

return require("moonreel.util.shared").source(model_vectors)
