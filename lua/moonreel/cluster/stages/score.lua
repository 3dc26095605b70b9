-- Scoring. A shard is a range of shots, for new detectors or for the stored ones that lack it.
local Report = require("moonreel.concepts.report")
local base = require("moonreel.native.base")
local concepts = require("moonreel.concepts")
local score = require("moonreel.concepts.score")
local tables = require("moonreel.util.tables")

local stage = {}

---@param c moonreel.Collection
---@return moonreel.DetectorSet[]
local function sets_behind(c)
  return tables.filter(c:detector_sets(), function(set)
    return set:first_unscored() and set:model()
  end)
end

---@param c moonreel.Collection
---@param width integer
---@param trained? moonreel.TrainedDetectors[]
---@return moonreel.Plan
function stage.plan(c, width, trained)
  local first = trained and 1 or #c + 1
  for _, set in ipairs(sets_behind(c)) do
    first = math.min(first, set:first_unscored())
  end
  local shards, count = {}, #c - first + 1
  local parts = math.min(width, count)
  for part = 1, parts do
    shards[part] =
      { first = first + (part - 1) * count // parts, last = first + part * count // parts - 1 }
  end
  return { stage = "score", shards = shards, width = width, common = trained or {} }
end

---@param c moonreel.Collection
---@param range {first: integer, last: integer}
---@param trained moonreel.TrainedDetectors[]
---@return table
function stage.work(c, range, _, trained)
  local stored = {}
  for _, set in ipairs(sets_behind(c)) do
    local first = math.max(range.first, set:first_unscored())
    stored["set " .. set.id] = first <= range.last
        and score(c, set:model(), base.sequence(first, range.last))
      or {}
  end
  local new = tables.map(trained, function(detectors)
    return concepts.score(c, detectors, range)
  end)
  return { stored = stored, new = new }
end

---@param results table[]
---@param part string
---@param key string|integer
---@return moonreel.ScoreBlock[]
local function blocks_of(results, part, key)
  local blocks = {}
  for _, result in ipairs(results) do
    tables.extend(blocks, result[part][key] or {})
  end
  return blocks
end

---@param c moonreel.Collection
---@param job moonreel.Job
---@param report table Gains `learnt`.
function stage.merge(c, job, report)
  local results, learnt =
    tables.map(job.shards, function(_, shard)
      return job:result(shard)
    end), {}
  c:change(function()
    for _, set in ipairs(sets_behind(c)) do
      local key = "set " .. set.id
      if results[1].stored[key] then set:add_scores(blocks_of(results, "stored", key)) end
    end
    for index, trained in ipairs(job.common) do
      report.learnt = concepts.store(c, trained, blocks_of(results, "new", index))
      tables.extend(learnt, report.learnt.concepts)
    end
  end)
  if #job.common > 1 then report.learnt = Report.of(learnt) end
end

return stage
