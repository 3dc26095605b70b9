-- How any strategy or fusion rule that learns from judged topics is trained and cross-validated.
-- Training only ever produces parameters, which are plain data for a plain function.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local training = {}

---One judged topic, as a strategy or a fusion rule meets it.
---@class moonreel.Case
---@field args any[] `{collection, topic}` for a strategy, `{sources}` for a rule.
---@field judgements any The topic's judgements, less the items in `without`.
---@field without? string[]|moonreel.Scores Items to leave out of the results.

---What all the folds of one training share.
---@class moonreel.TrainingContext
---@field measure? string What to optimise, unless the method has its own (default "map").
---@field depth? integer Results that count (default 1000).
---@field level? integer The lowest grade that is relevant (default 1).
---@field cap? integer The result size that xinfAP assumes.
---@field memo? table Behind `training.memo`.

---@alias moonreel.Train fun(cases: moonreel.Case[], params: table, context: moonreel.TrainingContext): table

---A strategy or rule that has to learn its parameters. Called with them, it is a plain function.
---@class moonreel.Trainable
---@field apply function
---@field train moonreel.Train
---@field folds? integer
---@field norm? string What a rule's sources get, unless another normalisation is asked for.
local Trainable = {}

function Trainable:__call(...)
  local count = select("#", ...)
  local params = count > 1 and select(count, ...)
  if type(params) == "table" and params.trained then return self.apply(...) end
  errors.fail("this method has to be trained: give it qrels, in mr.experiment or mr.fuse")
end

---Makes a strategy or a fusion rule that learns its parameters from judged topics.
---@param apply function The strategy or rule, which gets the given and the learned parameters.
---@param train moonreel.Train Returns the learned parameters.
---@return moonreel.Trainable
function training.trainable(apply, train)
  options.value("trainable", "apply", apply, { "function", required = true })
  options.value("trainable", "train", train, { "function", required = true })
  return setmetatable({ apply = apply, train = train }, Trainable)
end

---Hides the mark that training leaves on parameters, so that a function can pass its own on.
---@param method function
---@return function
function training.unmarked(method)
  return function(...)
    local args = table.pack(...)
    args[args.n] = tables.merge(args[args.n])
    args[args.n].trained = nil
    return method(table.unpack(args, 1, args.n))
  end
end

---Whether a strategy or rule has to be trained.
---@param method any
---@return boolean
function training.is_trainable(method)
  return getmetatable(method) == Trainable
end

---Trains on all the cases, and returns the parameters to call the method with.
---@param method moonreel.Trainable|function A plain function learns nothing.
---@param cases moonreel.Case[]
---@param params? table
---@param context? moonreel.TrainingContext
---@return table params
function training.fit(method, cases, params, context)
  options.expect("fit", "the parameters", params, "table|nil")
  options.expect("fit", "the context", context, "table|nil")
  if not training.is_trainable(method) then return params or {} end
  for _, case in ipairs(options.expect("fit", "the cases", cases, "table[]")) do
    options.expect("fit", "each case's args", case.args, "table")
  end
  if #cases == 0 then errors.fail("there are no judged topics to train on") end
  local learned = method.train(cases, params or {}, tables.merge({ memo = {} }, context))
  options.value("training", "the result", learned, { "table", required = true })
  return tables.merge(params, learned, { trained = true })
end

---Runs a method on one case. A strategy that returns nil has no results.
---@param method moonreel.Trainable|function
---@param case { args: any[], without?: string[]|moonreel.Scores }
---@param params table
---@return moonreel.Scores
function training.run(method, case, params)
  local args = case.args
  local scores
  if #args == 1 then
    scores = method(args[1], params)
  else
    scores = method(args[1], args[2], params) or require("moonreel.scores").from_table {}
  end
  if not require("moonreel.scores").is(scores) then
    errors.fail("a strategy or fusion rule must return Scores, not %s", type(scores))
  end
  return case.without and scores:without(case.without) or scores
end

---The measure that training should optimise.
---@param context moonreel.TrainingContext
---@param name? string Overrides the context's.
---@return fun(scores: moonreel.Scores, judgements: any): number
function training.measure(context, name)
  local judging = { depth = context.depth or 1000, level = context.level, cap = context.cap }
  return require("moonreel.eval").measure(name or context.measure or "map", judging)
end

---A table in which a method keeps work from one fold to the next.
---@param context moonreel.TrainingContext
---@param ... any Keys that the work depends on.
---@return table
function training.memo(context, ...)
  local memo = context.memo or {}
  for _, key in ipairs { ... } do
    memo[key] = memo[key] or {}
    memo = memo[key]
  end
  return memo
end

local DEFAULT_FOLDS = 5

---For each case, parameters that were learned without it. Cases are dealt to the folds in turn.
---@param method moonreel.Trainable|function
---@param cases moonreel.Case[]
---@param params? table
---@param context? moonreel.TrainingContext
---@param folds? integer Default: the method's own, or 5.
---@return table[] by_case
---@return table[] by_fold
function training.cross_validate(method, cases, params, context, folds)
  local trainable = training.is_trainable(method)
  if trainable and #cases < 2 then
    errors.fail("cross-validation needs at least 2 judged topics, got %d", #cases)
  end
  folds = math.min(folds or trainable and method.folds or DEFAULT_FOLDS, #cases)
  params, context = params or {}, tables.merge({ memo = {} }, context)
  local by_case, by_fold = {}, {}
  for fold = 1, folds do
    local others = {}
    for index, case in ipairs(cases) do
      if (index - fold) % folds ~= 0 then others[#others + 1] = case end
    end
    by_fold[fold] = training.fit(method, others, params, context)
    for index = fold, #cases, folds do
      by_case[index] = by_fold[fold]
    end
  end
  return by_case, by_fold
end

return training
