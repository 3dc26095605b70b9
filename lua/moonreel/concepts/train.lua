-- Trains a run on a collection's labels, and scores each training shot from outside its fold.
local Shots = require("moonreel.concepts.shots")
local Task = require("moonreel.concepts.task")
local errors = require("moonreel.util.errors")
local folds = require("moonreel.learn.folds")
local labels = require("moonreel.concepts.labels")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local train = {}

---@param read moonreel.CollectionLabels
---@param wanted? string[]
---@return integer[]
local function concept_numbers(read, wanted)
  if not wanted then return tables.keys(read.names) end
  local number_of, chosen = tables.invert(read.names), {}
  for index = 1, math.max(#wanted, 1) do
    options.value("learn", "a concept", wanted[index], { "string", required = true })
    chosen[errors.lookup("concept", wanted[index], number_of)] = true
  end
  return tables.keys(chosen)
end

---@param c moonreel.Collection
---@param read moonreel.CollectionLabels
---@param opts {concepts?: string[], seed: integer}
---@return moonreel.Task
function train.task(c, read, opts)
  local task = Task.new {
    shots = Shots.of(c, read.training.positions),
    groups = read.groups,
    all = { labels = read.training.labels, names = read.names },
    concepts = concept_numbers(read, opts.concepts),
    seed = opts.seed,
  }
  for index, count in ipairs(labels.counts(task.labels)) do
    if count.positives == 0 or count.negatives == 0 then
      local problem = "'%s' has no %s example to train on; label one, or name the other concepts"
      errors.fail(problem, task.names[index], count.positives == 0 and "positive" or "negative")
    end
  end
  return task
end

---The user's folds where they are usable, and otherwise folds by group.
---@param task moonreel.Task
---@param given? integer[]
---@return moonreel.Matrix
function train.folds(task, given)
  local own, cut = folds.make(task.all.labels, task.groups)
  task.all.folds = own
  local candidates = { task:folds(), given and folds.given(task.labels, given) }
  local highest = tables.map(candidates, function(candidate)
    return native.summarise(candidate:astype("f32")).highest
  end)
  local choices = tables.map(task.names, function(name, c)
    if given and highest[2][c] > 0 then return 2 end
    if highest[1][c] == 0 then
      log.warn("'%s' has too few examples to hold any out, so their scores are optimistic", name)
    elseif cut[task.concepts[c]] then
      log.warn("one group holds all examples of a class of '%s', so its AP is optimistic", name)
    elseif given then
      log.warn("one numbered split holds a whole class of '%s', which gets other folds", name)
    end
    return 1
  end)
  return odds.pick(candidates, choices)
end

---@class moonreel.TrainedRun
---@field node moonreel.DetectorNode
---@field held_out moonreel.Matrix Probabilities of the training shots; NaN if never held out.
---@field scores moonreel.Matrix The same, completed by the final detectors.

---Every choice that a run makes is made again within each fold.
---@param run table
---@param task moonreel.Task
---@param assigned moonreel.Matrix
---@return moonreel.TrainedRun
function train.validated(run, task, assigned)
  local progress <close> = log.progress("learning", "fold")
  local done, total = 0, #folds.list(assigned) + 1
  local pieces = task:each_fold(function(kept, held)
    local scores = runs.score((runs.fit(run, kept)), held)
    done = done + 1
    progress:update(done / total, done)
    return { scores }
  end, assigned)[1] or {}
  local node = runs.fit(run, task)
  local held_out = task:assemble(pieces)
  local scores = held_out:first_nonfinite()
    and task:assemble(tables.extend({ { values = runs.score(node, task.shots) } }, pieces))
  held_out = odds.probabilities(held_out)
  return {
    node = node,
    held_out = held_out,
    scores = scores and odds.probabilities(scores) or held_out,
  }
end

return train
