-- mr.learn: every learner behind one interface, on plain matrices or kernels.
local Model = require("moonreel.learn.model")
local Problem = require("moonreel.learn.problem")
local Ranker = require("moonreel.learn.ranker")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local folds = require("moonreel.learn.folds")
local input = require("moonreel.learn.input")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local training = require("moonreel.learn.training")
local tuning = require("moonreel.learn.tuning")

local learn = {}

---A column for each concept, of +1, -1, or 0 for unlabelled. One list is one concept.
---@alias moonreel.Labels moonreel.Matrix|number[]|number[][]

---@class moonreel.DiscriminantOptions: moonreel.SrkdaOptions, moonreel.MkfdaOptions
---@class moonreel.MethodOptions: moonreel.SvmOptions, moonreel.RsbagOptions, moonreel.Pcs3vmOptions

---@class moonreel.FitOptions: moonreel.MethodOptions, moonreel.DiscriminantOptions
---@field kernel? string "rbf" (default), "chi2" (default for `root8`), "linear", "intersection", "precomputed"...
---@field groups? moonreel.Matrix|any[] The group of each example, such as its video. Folds keep a group together.

local OPTIONS = { kernel = { "string" }, groups = { "userdata|table" } }

---@param where string
---@param data moonreel.LearningData
---@param labels moonreel.Labels
---@param opts? moonreel.FitOptions
---@return moonreel.Problem
---@return table
local function pose(where, data, labels, opts)
  local checked = training.options(where, opts, OPTIONS)
  local examples = input.examples(data, checked.kernel)
  local signs, groups =
    input.labels(labels, examples.count), input.groups(checked.groups, examples.count)
  return Problem.new(examples, signs, groups, checked.seed), checked
end

---Trains a detector for each column of labels.
---@param data moonreel.LearningData
---@param labels moonreel.Labels
---@param opts? moonreel.FitOptions
---@return moonreel.Model
function learn.fit(data, labels, opts)
  return (training.fit(pose("fit", data, labels, opts)))
end

---The probability of each example, from a model that was tuned and trained without its group.
---@param data moonreel.LearningData
---@param labels moonreel.Labels
---@param opts? moonreel.FitOptions
---@return moonreel.Matrix probabilities NaN for a concept with too few examples to hold any out.
---@return number[] ap Of each concept.
function learn.cross_validate(data, labels, opts)
  local problem, checked = pose("cross_validate", data, labels, opts)
  local scores = tuning.out_of_fold(problem:folds(), function(fold)
    local model = training.fit(problem:subset(fold.kept, fold.concepts), checked)
    return model:score(problem.examples:subset(fold.held))
  end)
  return scores, native.ap(scores, problem.labels)
end

---Trains SVM-Rank: a linear function that puts each query's items in the order of their grades.
---@param features moonreel.Matrix|number[][] A row for each item.
---@param grades moonreel.Matrix|number[] Higher is better.
---@param queries moonreel.Matrix|any[] The query of each item.
---@param opts? moonreel.RankOptions
---@return moonreel.Ranker
function learn.svmrank(features, grades, queries, opts)
  return Ranker.fit(features, grades, queries, opts)
end

---Reads one or more LETOR (SVM-Rank) files, plain or gzipped, as one set of items.
---@param paths string|string[]
---@param opts? {features?: integer} The least number of columns, for files that omit zeros.
---@return moonreel.RankingItems
function learn.read_letor(paths, opts)
  return Ranker.read_letor(paths, opts)
end

---Reads a model or a ranker that `save` wrote. Loading runs no code.
---@param path string
---@return moonreel.Model|moonreel.Ranker
function learn.load(path)
  options.expect("load", "the path", path, "path")
  local data = bundle.load(path, "model")
  local loaded, model = errors.try(function()
    return (data.method == "svmrank" and Ranker or Model).from_data(data)
  end)
  if not loaded then errors.fail("%s: not a usable model (%s)", path, model) end
  return model
end

---Wraps data so that every model trained on it, or scoring it, shares its distance matrices.
---@param data moonreel.LearningData
---@param opts? {kernel?: string}
---@return moonreel.Examples
function learn.examples(data, opts)
  return input.examples(data, options.check("examples", opts, { kernel = OPTIONS.kernel }).kernel)
end

---The kernel between the rows of two matrices, or of one with itself, without any scaling.
---@param kind string "rbf", "chi2", "linear", "intersection", or "emd" for signatures.
---@param a moonreel.LearningData
---@param b? moonreel.LearningData
---@param gamma? number For "rbf", "chi2" and "emd", the kernel is exp(-gamma * distance). Default 1.
---@return moonreel.Matrix
function learn.kernel(kind, a, b, gamma)
  gamma = options.value("kernel", "gamma", gamma, { "number", default = 1, min = 0 })
  local first = input.examples(a, kind):feature(1)
  local second = b and input.examples(b, kind):feature(1).rows
  local compared = kernels.kind(kind).compare(first.rows, second, first)
  if not kernels.kind(kind).distance then return compared end
  return native.blend({ compared }, { -gamma }, { exponential = true })
end

---Makes a feature of signatures, which the earth mover's distance compares.
---@param signatures number[][][] For each example its clusters, each `{ weight, x1, x2, ... }`.
---@return moonreel.GivenFeature
function learn.signatures(signatures)
  return input.signatures(signatures)
end

---Episode-constrained folds: for each example and concept a number from 1 to 3, or 0 for none.
---@param labels moonreel.Labels
---@param groups moonreel.Matrix|any[]
---@return moonreel.Matrix
function learn.folds(labels, groups)
  options.expect("folds", "the groups", groups, "Matrix|table")
  local count = type(groups) == "table" and #groups or groups:rows() * groups:cols()
  return (folds.make(input.labels(labels, count), input.groups(groups, count)))
end

---The average precision of each column of scores. Unlabelled examples are left out.
---@param scores moonreel.Matrix|number[]|number[][]
---@param labels moonreel.Labels
---@return number[]
function learn.ap(scores, labels)
  local columns = base.matrix(scores)
  if columns:rows() == 1 then columns = columns:transpose() end
  return native.ap(columns, input.labels(labels, columns:rows()))
end

return learn
