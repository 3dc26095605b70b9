-- Learning. A shard trains some of the concepts; the detectors are stored once they have scored.
local base = require("moonreel.native.base")
local concepts = require("moonreel.concepts")
local errors = require("moonreel.util.errors")
local labels = require("moonreel.concepts.labels")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local stage = {}

-- Concepts that are trained apart cannot share distances, in training or in scoring.
local MOST_SHARDS = 8
local CONCEPTS_ARE_INDEPENDENT = tables.invert { "svm", "rsbag", "pcs3vm", "srkda", "mkfda" }

---@param source any
---@return any
local function with_full_paths(source)
  if type(source) == "string" then return base.realpath(source) or source end
  return type(source) == "table"
      and type(source[1]) == "string"
      and tables.map(source, with_full_paths)
    or source
end

---@param c moonreel.Collection
---@param width integer
---@param source moonreel.LabelSource
---@param opts? moonreel.LearnOptions
---@return moonreel.Plan
function stage.plan(c, width, source, opts)
  local given = tables.merge(options.value("learn", "the options", opts, { "table" }))
  local run = tables.merge(given)
  run.concepts, run.seed, run.scoring = nil, nil, nil
  local checked, read = runs.check(run, c), labels.read(c, source)
  local names, known = given.concepts or read.names, tables.invert(read.names)
  local compete = runs.outermost(checked, read.training.labels).kind == "exclusive"
  local count = CONCEPTS_ARE_INDEPENDENT[given.method or "svm"]
      and not compete
      and math.min(width, MOST_SHARDS, #names)
    or 1
  local shards = {}
  for index, name in ipairs(names) do
    errors.lookup("label", name, known)
    local shard = (index - 1) * count // #names + 1
    shards[shard] = tables.extend(shards[shard] or {}, { name })
  end
  local common = { labels = with_full_paths(source), opts = given }
  return { stage = "train", shards = shards, width = width, common = common }
end

---@param c moonreel.Collection
---@param names string[]
---@param common table
---@return moonreel.TrainedDetectors
function stage.work(c, names, _, common)
  return concepts.train(c, common.labels, tables.merge(common.opts, { concepts = names }))
end

---@param c moonreel.Collection
---@param job moonreel.Job
---@return moonreel.Plan
function stage.merge(c, job)
  local trained = tables.map(job.shards, function(_, shard)
    return job:result(shard)
  end)
  return require("moonreel.cluster.stages.score").plan(c, job.width, trained)
end

return stage
