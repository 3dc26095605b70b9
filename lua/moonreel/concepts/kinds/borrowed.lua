-- Cross-domain learning (IBM 3.4): concepts defined by detectors that were trained elsewhere. The
-- target's labels only choose the normalisation and the rule, and calibrate the result.
local base = require("moonreel.native.base")
local definition = require("moonreel.concepts.definition")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.learn")
local normalise = require("moonreel.concepts.normalise")
local odds = require("moonreel.concepts.odds")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local borrowed = {}

local OPTIONS = {
  method = { "string" },
  source = { "string|table", required = true },
  define = { "table", default = {} },
}

local SETTINGS = {}
for _, normalisation in ipairs { "probability", "sigmoid" } do
  for _, rule in ipairs(definition.RULES) do
    SETTINGS[#SETTINGS + 1] = { normalise = normalisation, rule = rule }
  end
end

---@param run table
---@param c moonreel.Collection
---@return table
function borrowed.check(run, c)
  local checked = options.check("cross-domain", run, OPTIONS)
  local source = require("moonreel.concepts.source")(c, checked.source)
  local names = tables.pluck(source.concepts, "name")
  local column_of, definitions = tables.invert(names), {}
  for name, given in pairs(checked.define) do
    definitions[name] = definition.check(given, column_of)
  end
  return { source = source.node, names = names, definitions = definitions }
end

---@param node moonreel.DetectorNode
---@param scores moonreel.Matrix Of the source's concepts.
---@param setting {normalise: string, rule: string}
---@return moonreel.Matrix
local function defined(node, scores, setting)
  local values = normalise[setting.normalise](scores, node.summary)
  return base.beside(tables.map(node.definitions, function(checked)
    if not checked then return base.filled(scores:rows(), 1, 0 / 0) end
    return odds.from_probabilities(definition.evaluate(checked, values, setting.rule))
  end))
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function borrowed.fit(run, task)
  local known, column_of = tables.invert(task.all.names), tables.invert(run.names)
  for name in pairs(run.definitions) do
    errors.lookup("concept", name, known)
  end
  local scores = runs.score(run.source, task.shots)
  local node = { children = { run.source }, names = run.names, summary = native.summarise(scores) }
  node.definitions = tables.map(tables.keys(task.names), function(c)
    return run.definitions[task.names[c]] or column_of[task.names[c]] or false
  end)
  local candidates = tables.map(SETTINGS, function(setting)
    return defined(node, scores, setting)
  end)
  node.settings, node.choices = SETTINGS, odds.best(candidates, task.labels)
  local chosen = odds.pick(candidates, node.choices)
  node.sigmoid = odds.calibrate(chosen, task.labels)
  return node, odds.of(chosen, node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function borrowed.score(node, shots)
  local scores, candidates = runs.score(node.children[1], shots), {}
  for choice in pairs(tables.invert(node.choices)) do
    candidates[choice] = defined(node, scores, node.settings[choice])
  end
  return odds.of(odds.pick(candidates, node.choices), node.sigmoid)
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function borrowed.describe(node, concept)
  local checked, setting = node.definitions[concept], node.settings[node.choices[concept]]
  if not checked then return "the source has no such concept" end
  return definition.describe(checked, node.names, setting.rule) .. ", " .. setting.normalise
end

return borrowed
