-- Detectors from one of the learners. They are trained on key frames, and score every frame.
local Problem = require("moonreel.learn.problem")
local features = require("moonreel.concepts.features")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local tables = require("moonreel.util.tables")
local training = require("moonreel.learn.training")

local learnt = {}

local POOLS = { "avg", "max" }
local MERGE_RULES = { "mean", "max" }

local OPTIONS = {
  features = { "string|table" },
  kernel = { "string", choices = { "chi2", "rbf", "linear", "intersection" } },
  frames = { "string", default = "best", choices = { "key", "avg", "max", "best" } },
}

---@param run table
---@param c moonreel.Collection
---@return table
function learnt.check(run, c)
  local learner = training.options("learn", run, OPTIONS)
  local checked = { learner = learner, frames = learner.frames }
  checked.features = features.library(features.select(c, learner.features), learner.kernel)
  for name in pairs(OPTIONS) do
    learner[name] = nil
  end
  return checked
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix held_out For key frames.
local function fit_key_frames(run, task)
  local keys = task.shots:frame(run.features)
  local described = task:subset(keys.rows)
  local node = { width = #task.concepts, concepts = described:learnable() }
  if #node.concepts == 0 then return node, task:assemble() end
  described = described:about(node.concepts)
  local problem = Problem.new(keys.examples, described.labels, described.groups, task.seed)
  problem.assigned = described:folds()
  local labelled = native.nonzero_rows(problem.labels)
  local model, held_out = training.fit(problem, tables.merge(run.learner, { seed = task.seed }))
  node.model, node.features = model, model:needs()
  if not held_out then return node, task:assemble() end
  local rows = held_out:rows() == problem.count and keys.rows or keys.rows:take(labelled)
  local piece = { values = odds.of(held_out, model.sigmoid), rows = rows, cols = node.concepts }
  return node, task:assemble { piece }
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@param key_only? boolean
---@return moonreel.Matrix[] log_odds For the first frame of every shot, the second, and so on.
local function score_frames(node, shots, key_only)
  local layers = {}
  while node.model and not (key_only and layers[1]) do
    local frame = shots:frame(node.features, #layers)
    if frame.examples.count == 0 then break end
    local decisions = node.model:decide(frame.examples:subset(nil, node.model.features))
    local piece = { values = odds.of(decisions, node.model.sigmoid), rows = frame.rows }
    piece.cols = node.concepts
    layers[#layers + 1] = native.assemble(shots.count, node.width, { piece })
  end
  return layers[1] and layers or { native.assemble(shots.count, node.width, {}) }
end

---@param layers moonreel.Matrix[]
---@return moonreel.Matrix[] pooled In the order of POOLS.
local function pools_of(layers)
  return tables.map(MERGE_RULES, function(rule)
    return native.merge(layers, rule)
  end)
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function learnt.fit(run, task)
  local node, held_out = fit_key_frames(run, task)
  if run.frames == "key" or not node.model then return node, held_out end
  local fixed = tables.invert(POOLS)[run.frames]
  node.pools = odds.repeated(fixed or 1, node.width)
  if task.shots:frame(node.features, 1).examples.count == 0 then return node, held_out end
  local pieces = task:each_fold(function(kept, held)
    return pools_of(score_frames((fit_key_frames(run, kept)), held))
  end)
  local pooled = tables.map(POOLS, function(_, index)
    return task:assemble(pieces[index])
  end)
  node.pools = fixed and node.pools or odds.best(pooled, task.labels)
  held_out = odds.pick(pooled, node.pools)
  node.sigmoid = odds.calibrate(held_out, task.labels)
  return node, odds.of(held_out, node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function learnt.score(node, shots)
  local layers = score_frames(node, shots, not node.pools)
  local pooled = #layers == 1 and layers[1] or odds.pick(pools_of(layers), node.pools)
  return node.sigmoid and odds.of(pooled, node.sigmoid) or pooled
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function learnt.describe(node, concept)
  local own = tables.invert(node.concepts)[concept]
  if not own then return "too few examples" end
  local pool = node.sigmoid and ", " .. POOLS[node.pools[concept]] .. " of frames" or ""
  return node.model:describe(own) .. pool
end

return learnt
