-- Choosing each concept's parameters by cross-validated AP.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.learn")
local folds = require("moonreel.learn.folds")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.Choice
---@field setting any
---@field ap number 0 if nothing could be held out.
---@field held_out? moonreel.Matrix One concept's cross-validated decision values.

local tuning = {}

local POSITIVE = { "number", required = true, min = 1e-9, max = 1e9 }

---An option that is one value or a list of them, as a list.
---@param opts table
---@param name string
---@param rule? moonreel.OptionRule For each value. Default: a positive number.
---@return any[]
function tuning.candidates(opts, name, rule)
  local list = type(opts[name]) == "table" and opts[name] or { opts[name] }
  if list[1] == nil then
    errors.fail("%s: %s needs at least one value", opts.method or "svm", name)
  end
  return tables.map(list, function(value)
    return options.value(opts.method or "svm", name, value, rule or POSITIVE)
  end)
end

---Scores each fold of examples by what `score` makes of the others.
---@param assigned moonreel.Matrix Folds, examples x concepts.
---@param score fun(fold: moonreel.Fold): moonreel.Matrix For its held examples and its concepts.
---@return moonreel.Matrix scores NaN where nothing was held out.
function tuning.out_of_fold(assigned, score)
  local pieces = tables.map(folds.list(assigned), function(fold)
    return { values = score(fold), rows = fold.held, cols = fold.concepts }
  end)
  return native.assemble(assigned:rows(), assigned:cols(), pieces)
end

---The labels of a fold's concepts, with its held examples unlabelled.
---@param labels moonreel.Matrix
---@param fold moonreel.Fold
---@return moonreel.Matrix
function tuning.without(labels, fold)
  local kept = { values = labels:columns(fold.concepts):take(fold.kept), rows = fold.kept }
  return native.assemble(labels:rows(), #fold.concepts, { kept }, 0):astype("i8")
end

---The best setting for each concept; the first wins ties.
---@param labels moonreel.Matrix
---@param settings any[]
---@param wanted boolean Whether to validate even when there is nothing to choose.
---@param validate fun(setting: any): moonreel.Matrix Held-out scores, shaped like the labels.
---@return moonreel.Choice[]
---@return moonreel.Matrix? held_out
function tuning.choose(labels, settings, wanted, validate)
  local best = {}
  for c = 1, labels:cols() do
    best[c] = { setting = settings[1], ap = 0 }
  end
  if #settings == 1 and not wanted then return best end
  for _, setting in ipairs(settings) do
    local scores = validate(setting)
    for c, ap in ipairs(native.ap(scores, labels)) do
      if not best[c].held_out or ap > best[c].ap then
        best[c] = { setting = setting, ap = ap == ap and ap or 0, held_out = scores:columns { c } }
      end
    end
  end
  return best, base.beside(tables.pluck(best, "held_out"))
end

---The concepts that chose each setting, which can be trained together.
---@param choices moonreel.Choice[]
---@return {setting: any, concepts: integer[]}[]
function tuning.sharing(choices)
  local list, concepts = {}, {}
  for c, choice in ipairs(choices) do
    if not concepts[choice.setting] then
      concepts[choice.setting] = {}
      list[#list + 1] = { setting = choice.setting, concepts = concepts[choice.setting] }
    end
    table.insert(concepts[choice.setting], c)
  end
  return list
end

---Calls `solve` with the ridge, raised tenfold for as long as the system is not positive definite:
---rounding makes a low-rank kernel slightly indefinite, and an EMD kernel can be so by nature.
---@generic T
---@param ridge number
---@param solve fun(ridge: number): T
---@return T
---@return number ridge The one that served.
function tuning.regularised(ridge, solve)
  local solved, result = errors.try(solve, ridge)
  if solved then return result, ridge end
  if ridge >= 100 or not tostring(result):find("not positive definite") then error(result, 0) end
  return tuning.regularised(ridge * 10, solve)
end

return tuning
