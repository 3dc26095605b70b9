-- mr.tune: chooses parameters by grid search or coordinate ascent. See training.lua for how the
-- result is trained and cross-validated.
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local space = require("moonreel.fusion.space")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local LARGEST_DEFAULT_GRID, LARGEST_GRID = 2000, 200000

---A point on each axis.
---@alias moonreel.Setting integer[][]
---@alias moonreel.BestOf fun(settings: moonreel.Setting[]): moonreel.Setting

---@param setting moonreel.Setting
---@param index integer
---@param points integer[][]
---@return moonreel.Setting[]
local function variations(setting, index, points)
  return tables.map(points, function(point)
    return tables.merge(setting, { [index] = point })
  end)
end

---@type table<string, fun(axes: moonreel.Axis[], best_of: moonreel.BestOf): moonreel.Setting>
local SEARCHES = {}

function SEARCHES.grid(axes, best_of)
  local settings = { {} }
  for index, axis in ipairs(axes) do
    local points, longer = axis.all(), {}
    for _, setting in ipairs(settings) do
      tables.extend(longer, variations(setting, index, points))
    end
    settings = longer
  end
  return best_of(settings)
end

-- The present setting is listed first and wins ties, so each move is a gain and the search ends.
function SEARCHES.ascent(axes, best_of)
  local setting = tables.pluck(axes, "start")
  repeat
    local before = setting
    for index, axis in ipairs(axes) do
      local near = variations(setting, index, axis.near(setting[index]))
      setting = best_of(tables.extend({ setting }, near))
    end
  until setting == before
  return setting
end

---@param setting moonreel.Setting
---@return string
local function key_of(setting)
  local parts = {}
  for index, point in ipairs(setting) do
    parts[index] = table.concat(point, ",")
  end
  return table.concat(parts, " ")
end

---Totals for a plain function, whose figure on a topic is the same in every fold and so is kept.
---@param method function|moonreel.Trainable
---@param measure function
---@param known table<moonreel.Case, table<string, number>>
---@param cases moonreel.Case[]
---@param trials { key: string, params: table }[]
---@return number[]
local function plain_totals(method, measure, known, cases, trials)
  local totals = {}
  local progress <close> = log.progress("tuning", "topic")
  for done, case in ipairs(cases) do
    known[case] = known[case] or {}
    local figures = known[case]
    for index, trial in ipairs(trials) do
      figures[trial.key] = figures[trial.key]
        or measure(training.run(method, case, trial.params), case.judgements)
      totals[index] = (totals[index] or 0) + figures[trial.key]
    end
    progress:update(done / #cases, done)
  end
  return totals
end

---Totals for a method that is itself trained: a cross-validation within the training topics.
---@param method function|moonreel.Trainable
---@param measure function
---@param context moonreel.TrainingContext
---@param cases moonreel.Case[]
---@param trials { params: table }[]
---@return number[]
local function nested_totals(method, measure, context, cases, trials)
  return tables.map(trials, function(trial)
    local total = 0
    local fitted = #cases > 1 and training.cross_validate(method, cases, trial.params, context)
      or { training.fit(method, cases, trial.params, context) }
    for index, case in ipairs(cases) do
      total = total + measure(training.run(method, case, fitted[index]), case.judgements)
    end
    return total
  end)
end

---@class moonreel.TuneOptions
---@field measure? string What to maximise. Default: the experiment's first measure, or "map".
---@field search? "grid"|"ascent" Default: the grid if it has at most 2,000 points.
---@field folds? integer Folds of topics (default 5).

local RULES = {
  measure = { "string" },
  search = { "string", choices = tables.keys(SEARCHES) },
  folds = { "integer", min = 2 },
}

---Makes a strategy or fusion rule choose its parameters on judged topics. `mr.experiment` and
---`mr.fuse` then score each topic with parameters that were chosen on other topics.
---@param method function|moonreel.Trainable|string A strategy, a rule, or a rule's name.
---@param values table<string, any[]|moonreel.Axis> For each parameter, the values to try.
---@param opts? moonreel.TuneOptions
---@return moonreel.Trainable
return function(method, values, opts)
  opts = options.check("tune", opts, RULES)
  method = require("moonreel.fusion.rules").find(method)
  options.value("tune", "the table of values", values, { "table", required = true })
  local axis_of, size = {}, 1.0
  for name, given in pairs(values) do
    axis_of[name] = space.axis(name, given)
    size = size * axis_of[name].size
  end
  local names = tables.keys(axis_of)
  local axes = tables.map(names, function(name)
    return axis_of[name]
  end)
  local search = opts.search or size <= LARGEST_DEFAULT_GRID and "grid" or "ascent"
  if search == "grid" and size > LARGEST_GRID then
    errors.fail('tune: the grid has %.3g points; use fewer values, or search = "ascent"', size)
  end
  local nested, warned = training.is_trainable(method), size == 1

  local function train(cases, fixed, context)
    local measure = training.measure(context, opts.measure)
    local known = training.memo(context, axes, fixed)

    local function trial_of(setting)
      local params = tables.merge(fixed)
      for index, name in ipairs(names) do
        params[name] = axes[index].value(setting[index])
      end
      return { key = key_of(setting), params = params }
    end

    local matters = false
    local best = SEARCHES[search](axes, function(settings)
      local trials, winner = tables.map(settings, trial_of), 1
      local totals = nested and nested_totals(method, measure, context, cases, trials)
        or plain_totals(method, measure, known, cases, trials)
      for index, total in ipairs(totals) do
        if total > totals[winner] then winner = index end
        matters = matters or total ~= totals[1]
      end
      return settings[winner]
    end)
    if not (matters or warned) then
      local problem = "tune: no value of %s changes the measure; does the function read that name?"
      log.warn(problem, table.concat(names, " or "))
      warned = true
    end
    return training.fit(method, cases, trial_of(best).params, context)
  end

  local apply = nested and method.apply or training.unmarked(method --[[@as function]])
  local tuned = training.trainable(apply, train)
  tuned.folds, tuned.norm = opts.folds, nested and method.norm or nil
  return tuned
end
