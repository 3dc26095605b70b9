-- Trains a run on a collection's labels, and scores each training shot from outside its fold.
local Shots = require("moonreel.concepts.shots")
local Task = require("moonreel.concepts.task")
local base = require("moonreel.native.base")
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

local MOST_UNLABELLED = 2000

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

---A seeded sample of the shots that the labels do not list.
---@param c moonreel.Collection
---@param read moonreel.CollectionLabels
---@param seed integer
---@return moonreel.Matrix
local function unlisted(c, read, seed)
  local listed = base.stack { read.training.positions, read.test.positions }
  local others = Shots.others(listed, 1, #c)
  return others:take(
    base.random(seed):sample(others:rows(), math.min(others:rows(), MOST_UNLABELLED))
  )
end

---@param c moonreel.Collection
---@param read moonreel.CollectionLabels
---@param opts {concepts?: string[], seed: integer}
---@param checked table[] The runs that will learn from it.
---@return moonreel.Task
function train.task(c, read, opts, checked)
  local known, count = read.training, read.training.positions:rows()
  local wanted = runs.want_unlabelled { children = checked }
  local more = wanted and unlisted(c, read, opts.seed) or labels.column {}
  local zeros = base.filled(more:rows(), #read.names, 0, "i8")
  local task = Task.new {
    shots = Shots.of(c, base.stack { known.positions, more }),
    groups = base.stack { read.groups, base.sequence(count + 1, count + more:rows()) },
    all = { labels = base.stack { known.labels, zeros }, names = read.names },
    concepts = concept_numbers(read, opts.concepts),
    seed = opts.seed,
  }
  for index, counts in ipairs(labels.counts(task.labels)) do
    if counts.positives == 0 or counts.negatives == 0 then
      local problem = "'%s' has no %s example to train on; label one, or name the other concepts"
      errors.fail(problem, task.names[index], counts.positives == 0 and "positive" or "negative")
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
  given = given and table.move(given, 1, #given, 1, odds.repeated(0, task.shots.count))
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

---Scores each training shot by what the runs learn without its fold. Every choice that a run makes
---is made again within each fold.
---@param checked table[]
---@param task moonreel.Task
---@param assigned moonreel.Matrix
---@return moonreel.Piece[][] log_odds For each run.
function train.out_of_fold(checked, task, assigned)
  local progress <close> = log.progress("learning", "fold")
  local done, total = 0, #folds.list(assigned) + 1
  return task:each_fold(function(kept, held)
    local scores = tables.map(checked, function(run)
      local started = os.clock()
      local node, inner = runs.fit(run, kept)
      local values = runs.score(node, held)
      return { values = values, summary = native.summarise(inner), seconds = os.clock() - started }
    end)
    done = done + 1
    progress:update(done / total, done)
    return scores
  end, assigned)
end

return train
