-- Random subspace bagging (IBM, TRECVID 2008, algorithm 1): the mean of selected RBF SVMs, each
-- trained on a balanced bootstrap sample of one feature.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local folds = require("moonreel.learn.folds")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local subspace = require("moonreel.learn.subspace")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

---@class moonreel.RsbagOptions
---@field samples? integer Bootstrap draws from each class (default 500).
---@field bags? integer Base models for each feature. Default: enough for six in all.
---@field subspace? number The share of a feature's columns that a base model sees (default 1).
---@field ratio? number|number[] A positive's cost over a negative's, or the values to choose from.
---@field normalise? string|string[] Of "root", "zscore", "range" and "even".
---@field selection? "best"|"greedy"|"combined"|"all" "best" (default) is whichever wins on held-out data.
---@field refit? boolean Whether the selected base models are retrained on every example (default true).

---One bootstrap sample in one subspace, with its base model for each concept.
---@class moonreel.Bag
---@field within moonreel.Subspace
---@field seed integer
---@field models moonreel.BaseModel[]
---@field scores? moonreel.Matrix On the examples set aside.

---@alias moonreel.Selection {kept: integer[], rule: string}

local rsbag = {}

rsbag.options = {
  samples = { "integer", default = 500, min = 1, max = 5000 },
  bags = { "integer", min = 1, max = 1000 },
  subspace = { "number", default = 1, min = 1e-6, max = 1 },
  gamma = { "number|table", default = { 2, 1, 4 } },
  cost = { "number|table", default = { 10, 2 } },
  ratio = { "number|table", default = { 1, 0.3 } },
  normalise = { "string|table", default = { "root", "zscore" } },
  selection = { "string", default = "best", choices = { "best", "greedy", "combined", "all" } },
  refit = { "boolean", default = true },
}

local LEAST_MODELS = 6

-- A selection must beat keeping every model by this over the root of the held-out positives.
local AP_NOISE = 0.25

-- Ten folds make the 60/10/30 split. A concept in fewer than ten groups fills only the first ones.
local TRAIN, VALIDATE, HOLD = 1, 2, 3
local PART_OF_FOLD = { TRAIN, TRAIN, HOLD, TRAIN, VALIDATE, TRAIN, HOLD, TRAIN, HOLD, TRAIN }

---@param problem moonreel.Problem
---@return moonreel.Matrix[] labels For each part, with the examples of the others unlabelled.
function rsbag.split(problem)
  local assigned = folds.make(problem.labels, problem.groups, #PART_OF_FOLD):transpose()
  local labels, parts = problem.labels:transpose(), { {}, {}, {} }
  for c = 1, labels:rows() do
    local fold_of = assigned:row(c)
    for part, columns in ipairs(parts) do
      local column = tables.map(labels:row(c), function(label, i)
        return (PART_OF_FOLD[fold_of[i]] or TRAIN) == part and label or 0
      end)
      columns[c] = base.matrix(column, "i8"):transpose()
    end
  end
  return tables.map(parts, function(columns)
    return base.beside(columns)
  end)
end

---The bags, still untrained. Those that see a whole feature share one subspace.
---@param features moonreel.LearningFeature[]
---@param opts table
---@return moonreel.Bag[]
function rsbag.plan(features, opts)
  local names = { "string", choices = tables.keys(subspace.NORMALISATIONS) }
  local normalisations, random = tuning.candidates(opts, "normalise", names), base.random(opts.seed)
  local grid =
    { gammas = tuning.candidates(opts, "gamma"), ratios = tuning.candidates(opts, "ratio") }
  grid.costs = tables.keys(tables.invert(tuning.candidates(opts, "cost")))
  local bags = {}
  for _, feature in ipairs(features) do
    if kernels.kind(feature.kernel).given or feature.coordinates then
      errors.fail("rsbag needs vectors, but '%s' is of the kind %s", feature.name, feature.kernel)
    end
    local width, within = math.ceil(opts.subspace * feature.dims), nil
    for _ = 1, opts.bags or math.ceil(LEAST_MODELS / #features) do
      if not within or within.columns then
        within =
          { feature = feature.name, grid = tables.merge(grid), normalisations = normalisations }
        within.columns = width < feature.dims and random:sample(feature.dims, width) or nil
      end
      bags[#bags + 1] = { within = within, seed = random:integer((1 << 31) - 1) }
    end
  end
  return bags
end

---Step 1: every base model, at the grid point that cross-validates best.
---@param bags moonreel.Bag[]
---@param problem moonreel.Problem
---@param labels moonreel.Matrix
---@param opts table
local function train(bags, problem, labels, opts)
  local assigned, points = folds.make(labels, problem.groups), {}
  local cost = tables.invert(bags[1].within.grid.costs)[tuning.candidates(opts, "cost")[1]]
  for c = 1, labels:cols() do
    points[c] = cost -- the first value of each option, which wins ties
  end
  for _, bag in ipairs(bags) do
    local draws = native.rsbag_draw(labels, opts.samples, bag.seed)
    bag.models = subspace.train(bag.within, problem.examples, draws, points, assigned)
    for c, model in ipairs(bag.models) do
      model.output, model.weight = c, 1
    end
  end
end

---Steps 2 and 3 for one concept: the bags to keep.
---@param bags moonreel.Bag[]
---@param concept integer
---@param validation moonreel.Matrix Its labels of the examples set aside.
---@param held moonreel.Matrix
---@param selection string
---@return moonreel.Selection
local function select_bags(bags, concept, validation, held, selection)
  local order, aps, best = tables.keys(bags), {}, nil
  local scores = base.stack(tables.map(bags, function(bag, index)
    local ap = bag.models[concept].ap
    aps[index] = ap == ap and ap or 0
    return bag.scores:columns({ concept }):transpose()
  end))
  table.sort(order, function(a, b)
    return aps[a] > aps[b] or aps[a] == aps[b] and a < b
  end)
  local positives = #tables.filter(held:values(), function(label)
    return label > 0
  end)
  for _, rule in ipairs(selection == "best" and { "all", "greedy", "combined" } or { selection }) do
    local kept = rule == "all" and order
      or native.rsbag_select(scores, validation, order, rule == "combined"):values()
    local sum = native.product(base.filled(1, #kept, 1), scores:take(kept)):transpose()
    local ap = native.ap(sum, held)[1] + (rule == "all" and AP_NOISE / math.sqrt(positives) or 0)
    if not best or ap > best.ap then best = { kept = kept, rule = rule, ap = ap } end
  end
  return best
end

---@param bags moonreel.Bag[]
---@param problem moonreel.Problem
---@param parts moonreel.Matrix[]
---@param selection string
---@return moonreel.Selection[]
local function select_all(bags, problem, parts, selection)
  local concepts = base.sequence(1, problem.labels:cols()):values()
  local rows = parts[VALIDATE] and native.nonzero_rows(base.beside { parts[VALIDATE], parts[HOLD] })
  if not rows or rows:rows() == 0 then
    return tables.map(concepts, function()
      return { kept = tables.keys(bags), rule = "all" }
    end)
  end
  for _, bag in ipairs(bags) do
    local pack = subspace.pack(bag.within, problem.examples, bag.models)
    bag.scores = subspace.score({ pack }, problem.examples:subset(rows), #concepts)
  end
  local validation, held = parts[VALIDATE]:take(rows), parts[HOLD]:take(rows)
  return tables.map(concepts, function(c)
    return select_bags(bags, c, validation:columns { c }, held:columns { c }, selection)
  end)
end

---The selected base models of some concepts, ready to score.
---@param bags moonreel.Bag[]
---@param examples moonreel.Examples
---@param selections moonreel.Selection[] Of every concept.
---@param concepts integer[]
---@param retrain? {labels: moonreel.Matrix, samples: integer} Those concepts' labels, to train anew.
---@return moonreel.PackedModels[]
local function ensemble(bags, examples, selections, concepts, retrain)
  local users, packs, pending = {}, {}, {}
  for output, c in ipairs(concepts) do
    for _, index in ipairs(selections[c].kept) do
      users[index] = tables.extend(users[index] or {}, { output })
    end
  end
  local used = tables.keys(users)
  for place, index in ipairs(used) do
    local bag, outputs = bags[index], users[index]
    local models = tables.map(outputs, function(output)
      return bag.models[concepts[output]]
    end)
    if retrain then
      local draws = native.rsbag_draw(retrain.labels:columns(outputs), retrain.samples, bag.seed)
      models = subspace.train(bag.within, examples, draws, tables.pluck(models, "point"))
    end
    for k, output in ipairs(outputs) do
      local weight = 1 / #selections[concepts[output]].kept
      pending[#pending + 1] = tables.merge(models[k], { output = output, weight = weight })
    end
    if place == #used or bags[used[place + 1]].within ~= bag.within then
      packs[#packs + 1], pending = subspace.pack(bag.within, examples, pending), {}
    end
  end
  return packs
end

---@param problem moonreel.Problem
---@param opts table
---@return table
---@return moonreel.Matrix?
function rsbag.fit(problem, opts)
  local examples, labels, splits = problem.examples, problem.labels, opts.selection ~= "all"
  local bags, parts =
    rsbag.plan(examples.features, opts), splits and rsbag.split(problem) or { labels }
  train(bags, problem, parts[TRAIN], opts)
  local selections = select_all(bags, problem, parts, opts.selection)
  local retrain = splits and opts.refit and { labels = labels, samples = opts.samples } or nil
  local state = { packs = ensemble(bags, examples, selections, tables.keys(selections), retrain) }
  state.settings = tables.map(selections, function(selection)
    return { rule = selection.rule, kept = #selection.kept, trained = #bags }
  end)
  if not opts.calibrate then return state end
  return state,
    tuning.out_of_fold(problem:folds(), function(fold)
      local without = { labels = tuning.without(labels, fold), samples = opts.samples }
      local packs = ensemble(bags, examples, selections, fold.concepts, without)
      return subspace.score(packs, examples:subset(fold.held), #fold.concepts)
    end)
end

---@param state table
---@param queries moonreel.Examples
---@return moonreel.Matrix
function rsbag.score(state, queries)
  return subspace.score(state.packs, queries, #state.settings)
end

---@param state table
---@return string[]
function rsbag.needs(state)
  return tables.pluck(state.packs, "feature")
end

---@param state table
---@param concept integer
---@return string
function rsbag.describe(state, concept)
  local setting = state.settings[concept]
  return ("%d of %d base models (%s)"):format(setting.kept, setting.trained, setting.rule)
end

return rsbag
