-- Detectors from one of the learners. They score every frame of a shot, and pool the scores.
local Model = require("moonreel.learn.model")
local Problem = require("moonreel.learn.problem")
local bundle = require("moonreel.util.bundle")
local features = require("moonreel.concepts.features")
local linear = require("moonreel.concepts.linear")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local runs = require("moonreel.concepts.runs")
local store = require("moonreel.native.store")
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
  frames = { "string", default = "avg", choices = { "key", "avg", "max", "best" } },
  extra_frames = { "integer", default = 10, min = 0, max = 10 },
  train_on = { "string", choices = { "key", "all" } },
}

-- Few labelled shots gain from training on all their frames; for many, that costs too much.
local MOST_TRAINING_FRAMES = 3000

local DEFAULTS = { rsbag = { prefer = "global", train_on = "key" } }
-- Margins have one scale for all concepts, and one sigmoid compares them with less noise than many.
local HAS_MARGINS = { svm = true, forward = true, rsbag = true, pcs3vm = true }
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
  local own = training.options("learn", tables.merge(DEFAULTS[run.method], run), OPTIONS)
  local selected = features.select(c, own.features or own.prefer, not own.features)
  local families, learner = features.families(selected), tables.merge(own)
  for name in pairs(OPTIONS) do
    learner[name] = nil
  end
  local checked = {
    learner = learner,
    features = features.library(selected, own.kernel),
    frames = own.frames,
    train_on = own.train_on,
    extra_frames = own.frames == "key" and 0 or own.extra_frames,
    unlabelled = (own.unlabelled or 0) > 0,
  }
  checked.key = bundle.fingerprint { learner, checked.features }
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

---Pools log-odds of frames into log-odds of shots, in each of the POOLS.
---@param node moonreel.DetectorNode
---@param decisions moonreel.Matrix
---@param frames moonreel.Frames
---@param count integer Of the shots.
---@return moonreel.Matrix[]
local function pool(node, decisions, frames, count)
  local values = odds.of(decisions, node.model.sigmoid)
  local layers = tables.map(frames.layers, function(layer)
    local piece =
      { values = values:take(layer), rows = frames.rows:take(layer), cols = node.concepts }
    return native.assemble(count, node.width, { piece })
  end)
  return tables.map(MERGE_RULES, function(rule)
    return #layers == 1 and layers[1] or native.merge(layers, rule)
  end)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix[] pooled
local function score_frames(node, shots)
  local frames = node.model and shots:frames(node.features, node.extra_frames)
  if not frames or frames.examples.count == 0 then
    return odds.repeated(native.assemble(shots.count, node.width, {}), #POOLS)
  end
  local decisions = node.linear and linear.decide(node.linear, frames)
    or node.model:decide(frames.examples:subset(nil, node.model.features))
  return pool(node, decisions, frames, shots.count)
end

---@param run table
---@param task moonreel.Task
---@param frames moonreel.Frames Those to train on.
---@return moonreel.DetectorNode
---@return moonreel.Matrix[] held_out Pooled over those frames.
local function fit_model(run, task, frames)
  local described = task:subset(frames.rows)
  local node = { width = #task.concepts, concepts = described:learnable() }
  node.extra_frames, node.pools =
    run.extra_frames, odds.repeated(tables.invert(POOLS)[run.frames] or 1, node.width)
  if #node.concepts == 0 then return node, odds.repeated(task:assemble(), #POOLS) end
  local problem =
    Problem.new(frames.examples, described:about(node.concepts).labels, described.groups, task.seed)
  local keys = frames.rows:take(frames.layers[1])
  local assigned = task:subset(keys):about(node.concepts):folds()
  problem.assigned =
    assigned:take(store.lookup(store.first_rows(keys, task.shots.count), frames.rows))
  local opts = tables.merge(run.learner, { seed = task.seed })
  -- Only competing labels are sure to be trained together, whichever of them are asked for.
  if task.competing and opts.method == "svm" then
    opts.spare = opts.spare or features.spare_channels(run.features)
  end
  local model, held_out =
    task:once({ run.key, #frames.layers, opts.spare ~= nil }, training.fit, problem, opts)
  node.model, node.features = model, model:needs()
  local piece = held_out and { values = held_out, rows = native.nonzero_rows(problem.labels) }
  held_out = native.assemble(problem.count, #node.concepts, { piece })
  if task.competing and HAS_MARGINS[run.learner.method] then
    local sigmoid = odds.calibrate_together(held_out, problem.labels)
    node.model = Model.new(tables.merge(model, { sigmoid = sigmoid }))
  end
  return node, pool(node, held_out, frames, task.shots.count)
end

---What the learner holds out covers only the frames that it trains on. This scores the others too.
---@param run table
---@param task moonreel.Task
---@param scale moonreel.Summary That of the model trained on the whole task.
---@return moonreel.Matrix[] held_out
local function validate_all_frames(run, task, scale)
  local pieces = task:each_fold(function(kept, held)
    local node, inner = fit_model(run, kept, kept.shots:frames(run.features, 0))
    return tables.map(score_frames(node, held), function(values)
      return { values = values, summary = native.summarise(inner[1]) }
    end)
  end)
  return tables.map(POOLS, function(_, index)
    return task:assemble(odds.aligned(pieces[index] or {}, scale))
  end)
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
local function fit_and_pool(run, task)
  local all = task.shots:frames(run.features, run.extra_frames)
  local few = all.examples.source.count <= MOST_TRAINING_FRAMES -- the same in every fold
  local on_all = run.train_on == "all" or few and not run.train_on
  local node, pooled = fit_model(run, task, on_all and all or task.shots:frames(run.features, 0))
  if #all.layers == 1 or not node.model or run.frames == "avg" then return node, pooled[1] end
  if not on_all then pooled = validate_all_frames(run, task, native.summarise(pooled[1])) end
  node.pools = run.frames == "best" and odds.best(pooled, task.labels) or node.pools
  local held_out = odds.pick(pooled, node.pools)
  node.sigmoid = odds.calibrate(held_out, task.labels)
  return node, odds.of(held_out, node.sigmoid)
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function learnt.fit(run, task)
  local key = { run.key, run.frames, run.extra_frames, run.train_on or "", task.competing or false }
  return task:once(key, fit_and_pool, run, task)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function learnt.score(node, shots)
  local pooled = odds.pick(score_frames(node, shots), node.pools)
  return node.sigmoid and odds.of(pooled, node.sigmoid) or pooled
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function learnt.describe(node, concept)
  local own = tables.invert(node.concepts)[concept]
  if not own then return "too few examples" end
  local rule = node.sigmoid and ", " .. POOLS[node.pools[concept]] .. " of frames" or ""
  return node.model:describe(own) .. rule
end

return learnt
