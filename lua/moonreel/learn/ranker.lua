-- SVM-Rank on plain matrices, and the LETOR files that hold its data.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local input = require("moonreel.learn.input")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.RankOptions
---@field cost? number C (default 100).
---@field per_query? boolean Whether each query weighs the same, however many pairs it has (default true).
---@field scale? boolean Whether features are mapped to [0, 1] within each query (default true).
---@field tolerance? number The objective's relative distance from its optimum (default 0.0001).

---@class moonreel.RankingItems
---@field features moonreel.Matrix
---@field grades moonreel.Matrix
---@field queries string[]
---@field comments string[] What follows `#` on each line.

---A linear ranking function, as `mr.learn.svmrank` returns it.
---@class moonreel.Ranker
---@field method "svmrank"
---@field weights number[] One for each feature.
---@field scale boolean
---@field objective number
local Ranker = {}
Ranker.__index = Ranker

local GIVEN = { "userdata|table", required = true }
local OPTIONS = {
  cost = { "number", default = 100, min = 1e-9, max = 1e9 },
  per_query = { "boolean", default = true },
  scale = { "boolean", default = true },
  tolerance = { "number", default = 1e-4, min = 1e-12, max = 1 },
}

---@param where string
---@param features moonreel.Matrix|number[][]
---@param queries? moonreel.Matrix|any[]
---@param scale boolean
---@return moonreel.Matrix features
---@return moonreel.Matrix queries
local function prepare(where, features, queries, scale)
  local rows = base.matrix(options.value(where, "the features", features, GIVEN), "f64")
  options.value(where, "the queries", queries, { "userdata|table" })
  local count = rows:rows()
  local numbers = queries and input.groups(queries, count, "queries")
    or base.filled(count, 1, 1, "i32")
  return scale and count > 0 and native.scale_per_query(rows, numbers) or rows, numbers
end

---@param features moonreel.Matrix|number[][]
---@param grades moonreel.Matrix|number[]
---@param queries moonreel.Matrix|any[]
---@param opts? moonreel.RankOptions
---@return moonreel.Ranker
function Ranker.fit(features, grades, queries, opts)
  local checked = options.check("svmrank", opts, OPTIONS)
  options.value("svmrank", "the grades", grades, GIVEN)
  options.value("svmrank", "the queries", queries, GIVEN)
  local rows, numbers = prepare("svmrank", features, queries, checked.scale)
  local weights, objective, gap = native.svmrank(rows, grades, numbers, checked)
  if gap > checked.tolerance * objective then
    log.warn("svmrank stopped within %.2g of its optimum; lower the cost", gap / objective)
  end
  local fields = { method = "svmrank", scale = checked.scale, objective = objective }
  fields.weights = weights:values()
  return Ranker.from_data(fields)
end

---@param data table
---@return moonreel.Ranker
function Ranker.from_data(data)
  return setmetatable(data, Ranker)
end

function Ranker:__tostring()
  return ("Ranker of %d feature(s)"):format(#self.weights)
end

---The score of each item, as an `f64` column. Higher ranks first.
---@param features moonreel.Matrix|number[][]
---@param queries? moonreel.Matrix|any[] Default: all items answer one query.
---@return moonreel.Matrix
function Ranker:score(features, queries)
  local rows = prepare("score", features, queries, self.scale)
  if rows:cols() ~= #self.weights then
    errors.fail("the items have %d features, but the ranker has %d", rows:cols(), #self.weights)
  end
  return native.product(rows, { self.weights }, { transpose_b = true })
end

---Writes the ranker to one file.
---@param path string
function Ranker:save(path)
  options.expect("save", "the path", path, "path")
  bundle.save(path, "model", tables.merge(self))
end

---@param paths string|string[]
---@param opts? {features?: integer}
---@return moonreel.RankingItems
function Ranker.read_letor(paths, opts)
  local width =
    options.check("read_letor", opts, { features = { "integer", min = 1, max = 10000 } }).features
  options.value("read_letor", "the path", paths, { "string|table", required = true })
  local list = type(paths) == "table" and paths or { paths }
  local texts = tables.map(list, function(path)
    return files.read_text(options.value("read_letor", "each path", path, { "string" }))
  end)
  local features, grades, queries, comments = native.parse_letor(texts, list, width)
  return { features = features, grades = grades, queries = queries, comments = comments }
end

return Ranker
