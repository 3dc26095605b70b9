-- Ways to make Scores.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local tables = require("moonreel.util.tables")

local make = {}

---Whether a value is Scores.
---@param value any
---@return boolean
function make.is(value)
  return getmetatable(value) == "moonreel.Scores"
end

---Scores from a value for each item, in order; NaN is absent. A float matrix is not copied.
---@param items moonreel.Items
---@param values moonreel.Matrix|number[]
---@return moonreel.Scores
function make.dense(items, values)
  return rank.dense(items, values)
end

---@param given any A matrix, a list of numbers or a list of matrices.
---@param element moonreel.MatrixType For a list of numbers.
---@return moonreel.Matrix[]
local function parts(given, element)
  if type(given) ~= "table" then return { given } end
  return type(given[1]) == "number" and { base.matrix(given, element) } or given
end

local POOL = { "string", default = "max", choices = { "max", "mean" } }

---Scores for some positions of a set. Repeated positions are pooled, and position 0 is skipped.
---@param items moonreel.Items
---@param positions moonreel.Indices|moonreel.Matrix[]
---@param values number[]|moonreel.Matrix|moonreel.Matrix[]
---@param pool? "max"|"mean" Default "max".
---@return moonreel.Scores
function make.sparse(items, positions, values, pool)
  local mean = options.value("sparse", "pool", pool, POOL) == "mean"
  return rank.sparse(items, parts(positions, "i32"), parts(values, "f64"), mean)
end

---Scores from a table of id to score.
---@param by_id table<string, number>
---@param items? moonreel.Items A set that has all the ids. Default: a new set of just these.
---@return moonreel.Scores
function make.from_table(by_id, items)
  options.expect("from_table", "the item set", items, "Items|nil")
  options.value("from_table", "the scores", by_id, { "table", required = true })
  for id, score in pairs(by_id) do
    if type(id) ~= "string" then errors.fail("an id must be a string, got %s", tostring(id)) end
    if not math.type(score) or score ~= score then
      errors.fail("the score of '%s' must be a number, got %s", id, tostring(score))
    end
  end
  local ids = tables.keys(by_id)
  local values = tables.map(ids, function(id)
    return by_id[id]
  end)
  if not items then return rank.dense(rank.items(ids), values) end
  local positions = tables.map(ids, function(id)
    return rank.position(items, id) or errors.fail("the item set has no '%s'", id)
  end)
  return make.sparse(items, positions, values)
end

return make
