-- Checks the data and labels that users hand to the learners.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.GivenFeature
---@field rows moonreel.Matrix|number[][]
---@field name? string
---@field kernel? string
---@field weight? number Its share when kernels are combined (default 1).
---@field channel? string Features of one channel make one kernel of the library.
---@field coordinates? integer For "emd": a row lists clusters, each a weight and this many numbers.

---A matrix with a row for each example, a list of such features, or Examples.
---@alias moonreel.LearningData moonreel.Matrix|number[][]|moonreel.GivenFeatures|moonreel.Examples
---@alias moonreel.GivenFeatures moonreel.GivenFeature|moonreel.GivenFeature[]|moonreel.Matrix[]

local input = {}

local FEATURE = {
  rows = { "userdata|table", required = true },
  name = { "string" },
  kernel = { "string" },
  weight = { "number", default = 1, min = 1e-9, max = 1e9 },
  channel = { "string" },
  coordinates = { "integer", min = 1, max = 1 << 30 },
}

---@param value any
---@return boolean
local function is_matrix(value)
  return getmetatable(value) == "moonreel.Matrix"
end

---@param data any
---@return table[]
local function as_features(data)
  options.expect("learn", "the data", data, "Matrix|table")
  if not is_matrix(data) and data.rows then data = { data } end
  local first = not is_matrix(data) and data[1]
  if not (is_matrix(first) or type(first) == "table" and first.rows) then
    data = { { rows = data } }
  end
  return tables.map(data, function(given)
    local feature = options.check("learn", is_matrix(given) and { rows = given } or given, FEATURE)
    feature.rows = is_matrix(feature.rows) and feature.rows or base.matrix(feature.rows)
    return feature
  end)
end

---@param feature moonreel.LearningFeature
---@param rows moonreel.Matrix
---@param count integer
local function check_rows(feature, rows, count)
  local name = feature.name
  if rows:rows() ~= count then
    errors.fail("'%s' has %d rows, but the first feature has %d", name, rows:rows(), count)
  elseif rows:cols() == 0 then
    errors.fail("'%s' has no columns", name)
  elseif rows:cols() ~= feature.dims and not feature.coordinates then
    errors.fail("'%s' has %d columns, but the model has %d", name, rows:cols(), feature.dims)
  elseif rows:first_nonfinite() then
    errors.fail("row %d of '%s' holds NaN or an infinity", rows:first_nonfinite(), name)
  end
end

---@param examples moonreel.Examples
---@param expected? moonreel.LearningFeature[]
---@return moonreel.Examples
local function matching(examples, expected)
  local dims = {}
  for _, feature in ipairs(examples.features) do
    dims[feature.name] = feature.dims
  end
  for _, feature in ipairs(expected or {}) do
    if dims[feature.name] ~= feature.dims then
      errors.fail("the model needs a feature '%s' of %d columns", feature.name, feature.dims)
    end
  end
  return examples
end

---@param data moonreel.LearningData
---@param kernel? string For features that name none.
---@param expected? moonreel.LearningFeature[] A model's features, which the data must match.
---@return moonreel.Examples
function input.examples(data, kernel, expected)
  if getmetatable(data) == Examples then
    return matching(data --[[@as moonreel.Examples]], expected)
  end
  local given, features, matrices = as_features(data), {}, {}
  if expected and #expected ~= #given then
    errors.fail("the model has %d features, but the data has %d", #expected, #given)
  end
  for index, feature in ipairs(given) do
    local rows = feature.rows
    feature.rows, feature.dims = nil, rows:cols()
    feature.kernel = feature.kernel or kernel or (rows:type() == "root8" and "chi2" or "rbf")
    kernels.kind(feature.kernel)
    local model_feature = expected and expected[index] or feature
    if model_feature.kernel == "emd" and not feature.coordinates then
      errors.fail("the kernel emd compares signatures; make them with mr.learn.signatures")
    elseif feature.coordinates ~= model_feature.coordinates then
      errors.fail(
        "the clusters have %s coordinates, but the model's have %s",
        feature.coordinates,
        model_feature.coordinates or "none"
      )
    end
    if expected and feature.name and feature.name ~= expected[index].name then
      errors.fail(
        "feature %d of the model is '%s', not '%s'",
        index,
        expected[index].name,
        feature.name
      )
    end
    feature.name = feature.name or (#given == 1 and "data" or "feature " .. index)
    features[index] = model_feature
    if matrices[features[index].name] then
      errors.fail("two features are named '%s'", feature.name)
    end
    matrices[features[index].name] = rows
    check_rows(features[index], rows, matrices[features[1].name]:rows())
  end
  return Examples.of(matrices[features[1].name]:rows(), features, matrices)
end

---Signatures as rows, the short ones padded with clusters of no weight.
---@param signatures number[][][]
---@return moonreel.GivenFeature
function input.signatures(signatures)
  options.value("signatures", "the list", signatures, { "table", required = true })
  local width, longest = nil, 0
  local rows = tables.map(signatures, function(clusters, index)
    local matrix = base.matrix(clusters)
    width = width or matrix:cols()
    if matrix:cols() ~= width or width < 2 then
      errors.fail("signature %d: every cluster is a weight and then as many coordinates", index)
    end
    longest = math.max(longest, matrix:rows() * width)
    return matrix:reshape(1, matrix:rows() * width)
  end)
  if not width then errors.fail("signatures: the list is empty") end
  rows = tables.map(rows, function(row)
    return base.beside { row, base.filled(1, longest - row:cols(), 0) }
  end)
  return { rows = base.stack(rows), kernel = "emd", coordinates = width - 1 }
end

---Labels as an `i8` matrix with a row for each example.
---@param labels moonreel.Matrix|number[]|number[][]
---@param count integer
---@return moonreel.Matrix
function input.labels(labels, count)
  options.value("learn", "the labels", labels, { "userdata|table", required = true })
  local exact = base.matrix(labels, "f32")
  if exact:rows() == 1 and count > 1 then exact = exact:transpose() end
  if exact:rows() ~= count or exact:cols() == 0 then
    errors.fail("there are %d examples, but %d x %d labels", count, exact:rows(), exact:cols())
  end
  local signs, range = exact:astype("i8"), native.summarise(exact)
  for c = 1, exact:cols() do
    if range.lowest[c] < -1 or range.highest[c] > 1 then
      errors.fail("labels are +1, -1, or 0 for unlabelled; give each concept a column of them")
    elseif range.highest[c] < 1 or range.lowest[c] > -1 then
      local class = range.highest[c] < 1 and "positive (+1)" or "negative (-1; 0 is unlabelled)"
      errors.fail("concept %d has no %s example", c, class)
    end
  end
  if exact:first_nonfinite() then
    errors.fail("row %d of the labels is NaN", exact:first_nonfinite())
  end
  return signs
end

---Groups as an `i32` column, numbered in order of appearance.
---@param groups? moonreel.Matrix|any[] Default: each example is alone.
---@param count integer
---@param what? string What errors call them.
---@return moonreel.Matrix
function input.groups(groups, count, what)
  if not groups then return base.sequence(1, count) end
  options.expect("learn", "the " .. (what or "groups"), groups, "Matrix|table")
  local list = is_matrix(groups) and groups:values() or groups
  if #list ~= count then
    errors.fail("there are %d examples, but %d %s", count, #list, what or "groups")
  end
  local number_of = {}
  local numbers = tables.map(list, function(group, index)
    if group ~= group then errors.fail("item %d of the %s is NaN", index, what or "groups") end
    number_of[group] = number_of[group] or index
    return number_of[group]
  end)
  return base.matrix(numbers, "i32"):transpose()
end

return input
