-- Examples to learn from or to score, with their kernel matrices cached. Subsets share the cache.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.LearningFeature
---@field name string
---@field kernel string
---@field dims integer
---@field weight number
---@field channel? string Features of one channel make one kernel of the library.

---@alias moonreel.FetchRows fun(name: string, rows: moonreel.Matrix): moonreel.Matrix

---What all subsets of some examples share.
---@class moonreel.ExampleSource
---@field count integer
---@field fetch moonreel.FetchRows
---@field loaded table<string, moonreel.Matrix> Every row, of the features that serve as a basis.
---@field scales table<string, number> Of those features' comparisons.
---@field compared table<moonreel.ExampleSource, table<string, moonreel.Matrix>>

---Rows of one or more features. Learning twice from the same Examples reuses their distances.
---@class moonreel.Examples
---@field count integer
---@field features moonreel.LearningFeature[]
---@field source moonreel.ExampleSource
---@field rows moonreel.Matrix Its rows of the source.
local Examples = {}
Examples.__index = Examples

local ROWS_AT_ONCE = 2048

---@param count integer
---@param features moonreel.LearningFeature[]
---@param fetch moonreel.FetchRows Called only when rows are needed, and maybe for few at a time.
---@return moonreel.Examples
function Examples.new(count, features, fetch)
  local compared = setmetatable({}, { __mode = "k" })
  local source = { count = count, fetch = fetch, loaded = {}, scales = {}, compared = compared }
  local examples = { count = count, features = features, source = source }
  examples.rows = base.sequence(1, count)
  return setmetatable(examples, Examples)
end

---@param count integer
---@param features moonreel.LearningFeature[]
---@param matrices table<string, moonreel.Matrix>
---@return moonreel.Examples
function Examples.of(count, features, matrices)
  local examples = Examples.new(count, features, function(name, rows)
    return matrices[name]:take(rows)
  end)
  examples.source.loaded = matrices
  return examples
end

---Cuts 1 to `count` into consecutive `i32` columns of at most `size`.
---@param count integer
---@param size integer
---@return moonreel.Matrix[]
function Examples.runs(count, size)
  local runs = {}
  for first = 1, count, size do
    runs[#runs + 1] = base.sequence(first, math.min(first + size - 1, count))
  end
  return runs
end

---@param rows? moonreel.Indices Default: all.
---@param features? moonreel.LearningFeature[] Default: all.
---@return moonreel.Examples
function Examples:subset(rows, features)
  local taken = rows and self.rows:take(rows) or self.rows
  local subset = { count = taken:rows(), source = self.source, rows = taken }
  subset.features = features or self.features
  return setmetatable(subset, Examples)
end

---@param source moonreel.ExampleSource
---@param name string
---@param rows moonreel.Matrix
---@return moonreel.Matrix
local function read(source, name, rows)
  local loaded = source.loaded[name]
  if not loaded then return source.fetch(name, rows) end
  return rows == base.sequence(1, source.count) and loaded or loaded:take(rows)
end

---@param name string
---@return moonreel.Matrix
function Examples:values(name)
  return read(self.source, name, self.rows)
end

---A subset with a cache of its own, which goes when the subset does.
---@param rows moonreel.Indices
---@return moonreel.Examples
function Examples:detached(rows)
  local taken = self.rows:take(rows)
  return Examples.new(taken:rows(), self.features, function(name, some)
    return read(self.source, name, taken:take(some))
  end)
end

---@return integer
function Examples:feature_count()
  return #self.features
end

---@param index integer
---@return {name: string, kernel: string, rows: moonreel.Matrix}
function Examples:feature(index)
  local feature = self.features[index]
  return tables.merge(feature, { rows = self:values(feature.name) })
end

---@param source moonreel.ExampleSource
---@param basis moonreel.ExampleSource
---@param feature moonreel.LearningFeature
---@return moonreel.Matrix
local function compare_feature(source, basis, feature)
  local name, kind = feature.name, kernels.kind(feature.kernel)
  basis.loaded[name] = read(basis, name, base.sequence(1, basis.count))
  if source == basis or not basis.scales[name] then
    local square = kind.compare(basis.loaded[name], nil, feature)
    basis.scales[name] = basis.scales[name] or kernels.scale(kind, square)
    if source == basis then return square end
  end
  local blocks = tables.map(Examples.runs(source.count, ROWS_AT_ONCE), function(rows)
    if rows:get(1) > 1 then collectgarbage() end -- the previous block of rows
    return kind.compare(read(source, name, rows), basis.loaded[name], feature)
  end)
  return #blocks == 1 and blocks[1] or base.stack(blocks)
end

---The weighted mean of a channel's comparisons, for all of two sources.
---@param examples moonreel.Examples
---@param basis moonreel.ExampleSource
---@param channel moonreel.Channel
---@return moonreel.Matrix
local function compare_channel(examples, basis, channel)
  local source, key = examples.source, bundle.fingerprint(channel.members)
  source.compared[basis] = source.compared[basis] or {}
  local sum = source.compared[basis][key]
  if sum then return sum end
  local index_of = tables.invert(tables.pluck(examples.features, "name"))
  for _, member in ipairs(channel.members) do
    local compared = compare_feature(source, basis, examples.features[index_of[member.name]])
    if compared:first_nonfinite() then
      errors.fail("the values of '%s' are too large to compare; scale them down", member.name)
    end
    local weight = member.weight * basis.scales[member.name]
    sum = native.blend({ compared, sum }, { weight, sum and 1 })
  end
  source.compared[basis][key] = sum
  return sum
end

---The kernel between these examples and others.
---@param basis moonreel.Examples
---@param channels moonreel.Channel[]
---@param spec moonreel.KernelSpec
---@return moonreel.Matrix
function Examples:kernel(basis, channels, spec)
  local used, total = kernels.used(spec, channels), 0
  local distances, rates, similarities, weights, share = {}, {}, {}, {}, 0
  for _, index in ipairs(used) do
    local channel = channels[index] or errors.fail("there is no kernel number %s", index)
    table.insert(
      channel.distance and distances or similarities,
      compare_channel(self, basis.source, channel)
    )
    table.insert(channel.distance and rates or weights, channel.weight)
    total, share = total + channel.weight, share + (channel.distance and channel.weight or 0)
  end
  local function blend(parts, factors, scale, exponential)
    factors = tables.map(factors, function(factor)
      return factor * scale
    end)
    local how = { rows = self.rows, cols = basis.rows, exponential = exponential }
    return #parts > 0 and native.blend(parts, factors, how) or nil
  end
  local decaying = blend(distances, rates, -(spec.gamma or 1) / share, true)
  local additive = blend(similarities, weights, 1 / total, false)
  if decaying and additive then
    return native.blend({ decaying, additive }, { share / total, 1 })
  end
  return decaying or additive or error("a kernel needs at least one channel", 0)
end

return Examples
