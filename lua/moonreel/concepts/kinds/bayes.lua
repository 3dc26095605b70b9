-- Naive Bayes multi-concept learning (IBM 3.5): each concept is reranked by the others' scores,
-- L_c = sum over inputs i of log(P(x_i | c) / P(x_i | not c)).
local base = require("moonreel.native.base")
local folds = require("moonreel.learn.folds")
local native = require("moonreel.native.learn")
local normalise = require("moonreel.concepts.normalise")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local bayes = {}

local OPTIONS = {
  method = { "string" },
  run = { "string|table", default = "svm" },
  source = { "string|table" },
  bins = { "integer", default = 15, min = 2, max = 100 },
  alpha = { "number", default = 0.06, min = 1e-6, max = 1 },
}

---@param run table
---@param c moonreel.Collection
---@return table
function bayes.check(run, c)
  local checked = options.check("bayes", run, OPTIONS)
  return {
    children = { runs.check(checked.run, c) },
    borrowed = checked.source and require("moonreel.concepts.source")(c, checked.source).node,
    bins = checked.bins,
    alpha = checked.alpha,
  }
end

---The log-likelihood ratio of each bin of each input, with P(x | y) smoothed to
---(1 - alpha) P(x | y) + alpha P(x). A concept is no input of its own.
---@param indicators moonreel.Matrix Shots x (inputs * bins).
---@param labels moonreel.Matrix
---@param own integer[] Each concept's input.
---@param opts {bins: integer, alpha: number}
---@return moonreel.Matrix ratios (inputs * bins) x concepts.
function bayes.ratios(indicators, labels, own, opts)
  local signs, zeros = labels:astype("f32"), base.filled(labels:rows(), labels:cols(), 0)
  local function count(class)
    local members = native.merge({ native.blend({ signs }, { class }), zeros }, "max")
    return native.product(members, indicators, { transpose_a = true }):totable()
  end
  local positives, negatives = count(1), count(-1)
  local columns = tables.map(positives, function(with, c)
    local without, ratios = negatives[c], odds.repeated(0, #with)
    for input = 1, #with // opts.bins do
      local first, last, all_with, all_without =
        (input - 1) * opts.bins + 1, input * opts.bins, 0, 0
      for bin = first, last do
        all_with, all_without = all_with + with[bin], all_without + without[bin]
      end
      for bin = first, input ~= own[c] and all_with * all_without > 0 and last or 0 do
        local prior = opts.alpha * (with[bin] + without[bin]) / (all_with + all_without)
        local present = (1 - opts.alpha) * with[bin] / all_with + prior
        local absent = (1 - opts.alpha) * without[bin] / all_without + prior
        ratios[bin] = prior > 0 and math.log(present / absent) or 0
      end
    end
    return ratios
  end)
  return base.matrix(columns):transpose()
end

---@param node moonreel.DetectorNode
---@param inputs moonreel.Matrix
---@return moonreel.Matrix
local function indicators_of(node, inputs)
  return native.bins(normalise.sigmoid(inputs, node.inputs), node.bins)
end

---Averages the standardised scores, and leaves a shot without an original score absent.
---@param node moonreel.DetectorNode
---@param inputs moonreel.Matrix
---@param context moonreel.Matrix
---@return moonreel.Matrix
local function reranked(node, inputs, context)
  local original = normalise.zscore(inputs, node.inputs):columns(node.own)
  return native.blend({ original, normalise.zscore(context, node.context) }, { 0.5, 0.5 })
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function bayes.fit(run, task)
  local child, held_out = runs.fit(run.children[1], task:about())
  local inputs = base.beside { held_out, run.borrowed and runs.score(run.borrowed, task.shots) }
  local node = { children = { child, run.borrowed }, own = task.concepts, bins = run.bins }
  node.inputs = native.summarise(inputs)
  local indicators = indicators_of(node, inputs)
  -- A shot's own count would flatter its ratio, so the scale comes from held-out ratios.
  local context = task:assemble(tables.map(folds.list(task:folds()), function(fold)
    local kept = task:subset(fold.kept):about(fold.concepts)
    local ratios = bayes.ratios(indicators:take(fold.kept), kept.labels, kept.concepts, run)
    local values = native.product(indicators:take(fold.held), ratios)
    return { values = values, rows = fold.held, cols = fold.concepts }
  end))
  node.ratios = bayes.ratios(indicators, task.labels, node.own, run)
  node.context = native.summarise(context)
  local averaged = reranked(node, inputs, context)
  node.sigmoid = odds.calibrate(averaged, task.labels)
  return node, odds.of(averaged, node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function bayes.score(node, shots)
  local inputs = base.beside(tables.map(node.children, function(child)
    return runs.score(child, shots)
  end))
  local context = native.product(indicators_of(node, inputs), node.ratios)
  return odds.of(reranked(node, inputs, context), node.sigmoid)
end

---@param node moonreel.DetectorNode
---@return string
function bayes.describe(node)
  return ("reranked by %d other detectors"):format(#node.inputs.mean - 1)
end

return bayes
