-- Weighted averages of runs (IBM 3.6), with the normalisation and weights that have the highest
-- held-out AP for each concept. The method "best" gives all weight to one run.
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.learn")
local normalise = require("moonreel.concepts.normalise")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")
local weighted_mean = require("moonreel.native.concepts").weighted_mean

local fused = {}

---A run's weight, from every run's AP for the concept.
---@type table<string, fun(ap: number[], run: integer): number>
local WEIGHTS = {
  equal = function()
    return 1
  end,
  ap = function(ap, run)
    return math.max(ap[run], 0)
  end,
  best = function(ap, run)
    for other, own in ipairs(ap) do
      if own > ap[run] or own == ap[run] and other < run then return 0 end
    end
    return 1
  end,
  first = function(_, run)
    return run == 1 and 1 or 0
  end,
}

local OPTIONS = {
  fuse = {
    runs = { "table", required = true },
    normalise = { "string|table", default = { "raw", "zscore", "range", "sigmoid" } },
    weights = { "string|table", default = { "equal", "ap" } },
  },
  best = { runs = { "table" }, features = { "string|table" }, frames = { "string" } },
}

---@param name string
---@param given string|string[]
---@param known table
---@return string[]
local function list_of(name, given, known)
  local list = type(given) == "table" and given or { given }
  for index = 1, math.max(#list, 1) do
    local rule = { "string", required = true, choices = tables.keys(known) }
    options.value("fuse", name, list[index], rule)
  end
  return list
end

---@param shared {features?: string|string[], frames?: string}
---@return moonreel.DetectionRun[]
local function every_learner(shared)
  return tables.map({ "svm", "srkda", "mkfda", "pcs3vm", "rsbag" }, function(method)
    return { method = method, features = shared.features, frames = shared.frames }
  end)
end

---@param run table
---@param c moonreel.Collection
---@return table
function fused.check(run, c)
  local rules = tables.merge(OPTIONS[run.method], { method = { "string" } })
  local checked = options.check(run.method, run, rules)
  if checked.runs and (#checked.runs == 0 or checked.features or checked.frames) then
    errors.fail("%s: runs must list one or more runs, each with its own options", run.method)
  end
  return {
    children = tables.map(checked.runs or every_learner(checked), function(child)
      return runs.check(child, c)
    end),
    normalise = list_of("normalisation", checked.normalise or "raw", normalise),
    weights = list_of("weighting", checked.weights or "best", WEIGHTS),
    exclusive = run.method == "best",
  }
end

---@class moonreel.FusionSetting
---@field normalise string
---@field weights number[][] By run, then by concept.
---@field sigmoid? moonreel.Sigmoid

---The average of normalised scores, for the shots that every run scores.
---@param node moonreel.DetectorNode
---@param scores moonreel.Matrix[] Of its children.
---@param setting moonreel.FusionSetting
---@return moonreel.Matrix
local function average(node, scores, setting)
  local normalised = tables.map(scores, function(values, index)
    return normalise[setting.normalise](values, node.summaries[index])
  end)
  local absent = native.blend(tables.map(scores, odds.absence), odds.repeated(1, #scores))
  return native.blend({ weighted_mean(normalised, setting.weights), absent }, { 1, 1 })
end

---The sigmoid suits only the shots that every run scores. Any other shot, such as a silent one,
---gets the mean of the log-odds that it has, which are calibrated already.
---@param node moonreel.DetectorNode
---@param scores moonreel.Matrix[]
---@param setting moonreel.FusionSetting
---@return moonreel.Matrix
local function combine(node, scores, setting)
  local partial = weighted_mean(scores, setting.weights)
  if not setting.sigmoid then return partial end
  return native.merge(
    { odds.of(average(node, scores, setting), setting.sigmoid), partial },
    "first"
  )
end

---@param name string
---@param ap number[][] By run, then by concept.
---@return number[][]
local function weights_by(name, ap)
  return tables.map(ap, function(own, run)
    return tables.map(own, function(_, c)
      return WEIGHTS[name](tables.pluck(ap, c), run)
    end)
  end)
end

---Drops the runs that no concept chose, which then cost nothing to store or score.
---@param node moonreel.DetectorNode
local function drop_unchosen(node)
  local setting = node.settings[1]
  for index = #node.children, 1, -1 do
    if not tables.invert(setting.weights[index])[1] then
      for _, list in ipairs { node.children, node.titles, node.summaries, setting.weights } do
        table.remove(list, index)
      end
    end
  end
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function fused.fit(run, task)
  local node, held_out, ap = { children = {}, settings = {} }, {}, {}
  for index, child in ipairs(run.children) do
    node.children[index], held_out[index] = runs.fit(child, task)
    ap[index] = select(2, odds.best({ held_out[index] }, task.labels))
  end
  node.titles = tables.pluck(run.children, "title")
  node.summaries = tables.map(held_out, function(values)
    return native.summarise(values)
  end)
  for _, normalisation in ipairs(run.normalise) do
    for _, weighting in ipairs(run.weights) do
      table.insert(
        node.settings,
        { normalise = normalisation, weights = weights_by(weighting, ap) }
      )
    end
  end
  local candidates = tables.map(node.settings, function(setting)
    if not run.exclusive then
      setting.sigmoid = odds.calibrate(average(node, held_out, setting), task.labels)
    end
    return combine(node, held_out, setting)
  end)
  node.choices = odds.best(candidates, task.labels)
  if run.exclusive then drop_unchosen(node) end
  return node, odds.pick(candidates, node.choices)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function fused.score(node, shots)
  local scores = tables.map(node.children, function(child)
    return runs.score(child, shots)
  end)
  local candidates = {}
  for choice in pairs(tables.invert(node.choices)) do
    candidates[choice] = combine(node, scores, node.settings[choice])
  end
  return odds.pick(candidates, node.choices)
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function fused.describe(node, concept)
  local setting, total, parts = node.settings[node.choices[concept]], 0, {}
  local weights = tables.pluck(setting.weights, concept)
  for _, weight in ipairs(weights) do
    total = total + weight
  end
  for index, weight in ipairs(weights) do
    if weight == total then
      return ("%s: %s"):format(node.titles[index], runs.describe(node.children[index], concept))
    end
    parts[#parts + 1] = weight > 0 and ("%.2f %s"):format(weight / total, node.titles[index]) or nil
  end
  return table.concat(parts, " + ")
    .. (setting.normalise ~= "raw" and ", " .. setting.normalise or "")
end

return fused
