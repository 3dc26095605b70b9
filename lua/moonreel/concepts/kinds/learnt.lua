-- Detectors from one of the learners. They are trained on key frames, and score every frame.
local Problem = require("moonreel.learn.problem")
local bundle = require("moonreel.util.bundle")
local features = require("moonreel.concepts.features")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")
local training = require("moonreel.learn.training")

local learnt = {}

local POOLS = { "avg", "max" }
local MERGE_RULES = { "mean", "max" }

local OPTIONS = {
  features = { "string|table" },
  prefer = { "string|table" },
  together = { "boolean" },
  kernel = { "string", choices = { "chi2", "rbf", "linear", "intersection" } },
  frames = { "string", default = "best", choices = { "key", "avg", "max", "best" } },
  extra_frames = { "integer", default = 10, min = 0, max = 10 },
}

local PREFERRED = { rsbag = "global" }
local HOLDS_OUT_A_PART = { rsbag = true }
local WEIGHS_KERNELS = { mkfda = true, srkda = true, forward = true }

---A detector for each family of features, averaged over those that a shot has.
---@param run table
---@param families {title: string, features: moonreel.Feature[]}[]
---@return moonreel.DetectionRun
local function by_family(run, families)
  local children = tables.map(families, function(family)
    local names = tables.pluck(family.features, "name")
    return tables.merge(run, { features = names, title = family.title, together = false })
  end)
  return { method = "fuse", runs = children, normalise = "raw", weights = { "equal", "ap", "best" } }
end

---@param run table
---@param c moonreel.Collection
---@return table
function learnt.check(run, c)
  local own = training.options("learn", run, OPTIONS)
  local wanted = own.features or own.prefer or PREFERRED[run.method]
  local selected = features.select(c, wanted, not own.features)
  local families, learner = features.families(selected), tables.merge(own)
  for name in pairs(OPTIONS) do
    learner[name] = nil
  end
  local checked = {
    learner = learner,
    features = features.library(selected, own.kernel),
    frames = own.frames,
    extra_frames = own.frames == "key" and 0 or own.extra_frames,
    unlabelled = (own.unlabelled or 0) > 0,
  }
  checked.key = bundle.fingerprint(checked)
  if #families == 1 then return checked end
  local apart = runs.check(by_family(run, families), c)
  if not (own.together or own.together == nil and WEIGHS_KERNELS[run.method]) then return apart end
  -- Shots that lack a family, such as silent ones, fall back on the detectors of those they have.
  checked.kind, checked.title = "learnt", "together"
  for _, feature in ipairs(selected) do
    if feature:positions() ~= selected[1]:positions() or feature.recipe.kind == "audio" then
      local fallback = { kind = "fused", normalise = { "raw" }, weights = { "first" } }
      return tables.merge(fallback, { children = { checked, apart } })
    end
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
  node.extra_frames = run.extra_frames
  if #node.concepts == 0 then return node, task:assemble() end
  described = described:about(node.concepts)
  local problem = Problem.new(keys.examples, described.labels, described.groups, task.seed)
  problem.assigned = described:folds()
  local model, held_out = training.fit(problem, tables.merge(run.learner, { seed = task.seed }))
  node.model, node.features = model, model:needs()
  if not held_out then return node, task:assemble() end
  local rows = keys.rows:take(native.nonzero_rows(problem.labels))
  local piece = { values = odds.of(held_out, model.sigmoid), rows = rows, cols = node.concepts }
  return node, task:assemble { piece }
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix[] log_odds For the first frame of every shot, the second, and so on.
local function score_frames(node, shots)
  local layers = {}
  while node.model and #layers <= node.extra_frames do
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
---@return moonreel.Matrix[] pooled Out-of-fold log-odds, in the order of POOLS.
local function validate(run, task)
  local pieces = task:once(run.key .. " folds", task.each_fold, task, function(kept, held)
    return pools_of(score_frames((fit_key_frames(run, kept)), held))
  end)
  return tables.map(POOLS, function(_, index)
    return task:assemble(pieces[index])
  end)
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
local function fit_all_frames(run, task)
  local node, held_out = fit_key_frames(run, task)
  if run.extra_frames == 0 or not node.model then return node, held_out end
  local fixed = tables.invert(POOLS)[run.frames]
  node.pools = odds.repeated(fixed or 1, node.width)
  if task.shots:frame(node.features, 1).examples.count == 0 then return node, held_out end
  local pooled = validate(run, task)
  node.pools = fixed and node.pools or odds.best(pooled, task.labels)
  held_out = odds.pick(pooled, node.pools)
  node.sigmoid = odds.calibrate(held_out, task.labels)
  return node, odds.of(held_out, node.sigmoid)
end

---@param run table
---@param task moonreel.Task
---@param compared? boolean
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function learnt.fit(run, task, compared)
  local node, held_out = task:once(run.key, fit_all_frames, run, task)
  local partial = compared and HOLDS_OUT_A_PART[run.learner.method] and not node.sigmoid
  return node, partial and validate(run, task)[1] or held_out
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function learnt.score(node, shots)
  local layers = score_frames(node, shots)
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
