-- Measures several runs on the same folds and test rows, without storing anything.
local Report = require("moonreel.concepts.report")
local Shots = require("moonreel.concepts.shots")
local base = require("moonreel.native.base")
local format = require("moonreel.util.format")
local labels = require("moonreel.concepts.labels")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")
local train = require("moonreel.concepts.train")

local OPTIONS = {
  concepts = { "table" },
  seed = { "integer", default = 1 },
  folds = { "boolean", default = true },
}

local FIGURES = { "mean_ap", "accuracy", "test_mean_ap", "test_accuracy" }

local Comparison = {}

function Comparison:__tostring()
  local rows = { { "run", "held-out mean AP", "accuracy", "test mean AP", "accuracy", "CPU s" } }
  for index, report in ipairs(self) do
    rows[index + 1] = tables.extend(
      { report.title },
      tables.map(FIGURES, function(name)
        return report[name] and ("%.3f"):format(report[name]) or "-"
      end)
    )
    table.insert(rows[index + 1], ("%.1f"):format(report.seconds))
  end
  return format.table(rows)
end

---Measures runs on the same folds and test rows, sharing their distances and common parts.
---@param c moonreel.Collection
---@param source moonreel.LabelSource
---@param given (moonreel.DetectionRun|string)[]
---@param opts? {concepts?: string[], seed?: integer, folds?: boolean} `folds = false`: test rows only.
---@return moonreel.LearnReport[] reports Each has its run's `title`. The list prints as a table.
local function compare(c, source, given, opts)
  options.value("compare", "the runs", given, { "table", required = true })
  opts = options.check("compare", opts, OPTIONS)
  local read = labels.read(c, source)
  local checked = tables.map(given, function(run)
    return runs.outermost(runs.check(run, c), read.training.labels)
  end)
  local task, test = train.task(c, read, opts, checked), Shots.of(c, read.test.positions)
  local pieces = opts.folds and train.out_of_fold(checked, task, train.folds(task, read.folds))
    or {}
  local test_labels = read.test.labels:columns(task.concepts)
  local reports = tables.map(checked, function(run, index)
    local concepts = tables.map(labels.counts(task.labels), function(counts, concept)
      return tables.merge(counts, { name = task.names[concept], method = run.title })
    end)
    local started = os.clock()
    local scores = test.count > 0 and runs.score((runs.fit(run, task)), test)
      or base.filled(0, #concepts, 0)
    local training = { separate = task:assemble(pieces[index]), labels = task.labels }
    training.held_out = task:assemble(odds.aligned(pieces[index] or {}))
    local report = Report.measure(concepts, training, { scores = scores, labels = test_labels })
    report.title, report.seconds = run.title, os.clock() - started
    for _, piece in ipairs(pieces[index] or {}) do
      report.seconds = report.seconds + piece.seconds
    end
    return report
  end)
  return setmetatable(reports, Comparison)
end

return compare
