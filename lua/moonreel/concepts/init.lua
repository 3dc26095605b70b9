-- mr.concepts: detectors on a collection. `learn` is `train`, `score` and `store` in turn.
local Report = require("moonreel.concepts.report")
local Shots = require("moonreel.concepts.shots")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local labels = require("moonreel.concepts.labels")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local save = require("moonreel.concepts.save")
local score = require("moonreel.concepts.score")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")
local train = require("moonreel.concepts.train")

local concepts = {}

---@class moonreel.LearnOptions: moonreel.DetectionRun
---@field concepts? string[] Only these labels get detectors.
---@field seed? integer Default 1.
---@field scoring? "exact"|"fast" Default: fast from 20,000 shots on.

---@class moonreel.TrainingShots: moonreel.LabelledShots
---@field held_out moonreel.Matrix Out-of-fold probabilities; NaN for what was never held out.
---@field separate moonreel.Matrix Their log-odds before the folds are put on one scale.
---@field scores moonreel.Matrix The same, completed by the final detectors.

---Detectors that are not stored yet, as plain data.
---@class moonreel.TrainedDetectors
---@field concepts moonreel.ConceptReport[]
---@field detectors table
---@field training moonreel.TrainingShots
---@field test moonreel.LabelledShots
---@field video_groups table<integer, string>
---@field shots string Stands for the collection's shots, which positions refer to.

local OPTIONS = {
  concepts = { "table" },
  seed = { "integer", default = 1 },
  scoring = { "string", choices = { "exact", "fast" } },
}

---Separates the options of `learn` itself from the run.
---@param opts? moonreel.LearnOptions
---@return table own
---@return moonreel.DetectionRun
local function split_options(opts)
  local run, own = tables.merge(options.value("learn", "the options", opts, { "table" })), {}
  for name, rule in pairs(OPTIONS) do
    own[name], run[name] = options.value("learn", name, run[name], rule), nil
  end
  return own, run
end

---@param task moonreel.Task
---@param scores moonreel.Matrix
local function warn_of_unscored(task, scores)
  local unscored = native.summarise(odds.filled(odds.absence(scores), 1)).mean
  for index, share in ipairs(unscored) do
    if share == 1 then
      local problem =
        "'%s' could score no shot; it needs a positive and a negative that have its features"
      errors.fail(problem, task.names[index])
    end
  end
  for index, share in ipairs(unscored) do
    if share > 0 then
      local problem =
        "%.0f%% of the training shots lack what '%s' is scored by, and are left out of AP"
      return log.warn(problem, math.ceil(100 * share), task.names[index])
    end
  end
end

---Trains detectors without storing them or changing the collection.
---@param c moonreel.Collection
---@param source moonreel.LabelSource
---@param opts? moonreel.LearnOptions
---@return moonreel.TrainedDetectors
function concepts.train(c, source, opts)
  options.expect("train", "the collection", c, "Collection")
  local own, run = split_options(opts)
  local checked, read = runs.check(run, c), labels.read(c, source)
  checked = runs.outermost(checked, read.training.labels)
  local task = train.task(c, read, own, { checked })
  local pieces = train.out_of_fold({ checked }, task, train.folds(task, read.folds))[1] or {}
  local node, separate = runs.fit(checked, task), task:assemble(pieces)
  pieces = odds.aligned(pieces)
  local held_out = task:assemble(pieces)
  local final = held_out:first_nonfinite() and { values = runs.score(node, task.shots) }
  local scores = final and task:assemble(tables.extend({ final }, pieces)) or held_out
  warn_of_unscored(task, scores)
  return {
    concepts = tables.map(labels.counts(task.labels), function(counts, index)
      local about = { name = task.names[index], method = checked.title }
      return tables.merge(counts, about, { chosen = runs.describe(node, index) })
    end),
    detectors = runs.route_for(tables.merge(runs.data(node), { scoring = own.scoring }), #c),
    training = {
      positions = task.shots.positions,
      labels = task.labels,
      held_out = odds.probabilities(held_out),
      separate = separate,
      scores = odds.probabilities(scores),
    },
    test = { positions = read.test.positions, labels = read.test.labels:columns(task.concepts) },
    video_groups = read.video_groups,
    shots = c:snapshot().key,
  }
end

---@param c moonreel.Collection
---@param trained moonreel.TrainedDetectors
local function check_trained(c, trained)
  options.expect("concepts", "the collection", c, "Collection")
  options.value("concepts", "the detectors", trained, { "table", required = true })
  if trained.shots ~= c:snapshot().key then
    errors.fail("the detectors were not trained on the shots that %s has now; train again", c.path)
  end
end

---Scores a range of shots, except those trained on, without changing the collection.
---@param c moonreel.Collection
---@param trained moonreel.TrainedDetectors
---@param range? {first?: integer, last?: integer} Positions, from 1. Default: all.
---@return moonreel.ScoreBlock[]
function concepts.score(c, trained, range)
  check_trained(c, trained)
  range = options.check("score", range, {
    first = { "integer", default = 1, min = 1 },
    last = { "integer", default = #c, min = 0, max = #c },
  })
  local wanted = Shots.others(trained.training.positions, range.first, range.last)
  return score(c, trained.detectors, wanted)
end

---Stores trained detectors with the scores of all other shots, replacing any of the same names.
---@param c moonreel.Collection
---@param trained moonreel.TrainedDetectors
---@param blocks moonreel.ScoreBlock[] From `score`, for every shot once.
---@return moonreel.LearnReport
function concepts.store(c, trained, blocks)
  check_trained(c, trained)
  options.expect("store", "the scores", blocks, "table[]")
  local training, test = trained.training, trained.test
  blocks = tables.extend({ training }, blocks)
  local positions = base.stack(tables.pluck(blocks, "positions"))
  local order = store.first_rows(positions, #c)
  if positions:rows() ~= #c or store.select(order):rows() ~= #c then
    errors.fail("store: the scores must cover each of the %d shots once", #c)
  end
  local scores = store.gather(tables.pluck(blocks, "scores"), order)
  local report = Report.measure(
    trained.concepts,
    training,
    { scores = scores:take(test.positions), labels = test.labels }
  )
  c:change(function()
    local all = { scores = scores, positions = base.sequence(1, #c) }
    save(c, report.concepts, trained.detectors, { all })
    for video, group in pairs(trained.video_groups) do
      c.db:run("UPDATE videos SET group_name = ? WHERE number = ?", group, video)
    end
  end)
  return report
end

---Trains a detector for each label, and scores every shot.
---@param c moonreel.Collection
---@param source moonreel.LabelSource
---@param opts? moonreel.LearnOptions
---@return moonreel.LearnReport
function concepts.learn(c, source, opts)
  options.expect("learn", "the collection", c, "Collection")
  return base.interruptible(c.writing, c, function()
    local trained = concepts.train(c, source, opts)
    return concepts.store(c, trained, concepts.score(c, trained))
  end)
end

---Adds a detector of black-and-white pictures, which needs no training.
---@param c moonreel.Collection
---@param name? string Default "black-and-white".
function concepts.black_and_white(c, name)
  options.expect("black_and_white", "the collection", c, "Collection")
  name =
    options.value("black_and_white", "the name", name, { "string", default = "black-and-white" })
  local about = { name = name, method = "colour" }
  base.interruptible(c.writing, c, save, c, { about }, { kind = "monochrome" })
end

concepts.compare = require("moonreel.concepts.compare")
concepts.zero_shot = require("moonreel.concepts.pretrained").zero_shot

return concepts
