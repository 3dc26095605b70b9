-- Learning to rank: SVM-Rank chooses the weights of a sum, with each source's score as a feature.
local base = require("moonreel.native.base")
local classic = require("moonreel.fusion.classic")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local parameters = require("moonreel.fusion.parameters")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local SETTINGS = {
  cost = { "number", min = 1e-9, max = 1e9, default = 100 },
  pool = { "integer", min = 1, default = 100 },
}

---The items that some source ranks within `pool`. An unjudged one counts as not relevant.
---@param case moonreel.Case
---@param pool integer
---@return { features: number[][], grades: integer[] }
local function examples_of(case, pool)
  local sources = case.args[1]
  local pooled = scores.count(tables.map(sources, function(source)
    return (case.without and source:without(case.without) or source):top(pool)
  end))
  local features = tables.map(pooled:ids(), function(id)
    return tables.map(sources, function(source)
      return source:get(id) or 0
    end)
  end)
  local grades = tables.map(case.judgements:grades(pooled), function(grade)
    return math.max(grade, 0)
  end)
  return { features = features, grades = grades }
end

---@type moonreel.Train
local function learn_weights(cases, given, context)
  local p = options.check("svmrank", given, SETTINGS)
  local known = training.memo(context, examples_of, p.pool)
  local features, grades, queries, best_grade = {}, {}, {}, 0
  for query, case in ipairs(cases) do
    known[case] = known[case] or examples_of(case, p.pool)
    tables.extend(features, known[case].features)
    for _, grade in ipairs(known[case].grades) do
      grades[#grades + 1], queries[#queries + 1] = grade, query
      best_grade = math.max(best_grade, grade)
    end
  end
  if best_grade == 0 then
    errors.fail("svmrank: no source lists a relevant item in its best %d to learn from", p.pool)
  end
  -- The sources are normalised already, and the weights must apply to them as they are.
  local settings = { cost = p.cost, scale = false }
  local learn = require("moonreel.learn")
  return { weights = learn.svmrank(base.matrix(features, "f64"), grades, queries, settings).weights }
end

local ACCEPTED = tables.merge(SETTINGS, { weights = { "table", required = true } })

local apply = parameters.checked("svmrank", ACCEPTED, function(sources, p)
  return classic.wsum(sources, { weights = p.weights })
end)

return training.trainable(apply, learn_weights)
