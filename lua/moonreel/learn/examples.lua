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
---@field coordinates? integer Of each cluster, where rows are signatures.

---@alias moonreel.FetchRows fun(name: string, rows: moonreel.Matrix): moonreel.Matrix

---What all subsets of some examples share.
---@class moonreel.ExampleSource
---@field count integer
---@field fetch moonreel.FetchRows
---@field loaded table<string, moonreel.Matrix> Every row, of the features that serve as a basis.
---@field scales table<string, number> Of those features' comparisons.
---@field parent? moonreel.ExampleSource Whose scales it takes.
---@field compared table<moonreel.ExampleSource, table<string, moonreel.Matrix>>

---Rows of one or more features. Learning twice from the same Examples reuses their distances.
---@class moonreel.Examples
---@field count integer
---@field features moonreel.LearningFeature[]
---@field source moonreel.ExampleSource
---@field rows moonreel.Matrix Its rows of the source.
local Examples = {}
Examples.__index = Examples

local ROWS_AT_ONCE, ROWS_FOR_A_SCALE, LARGE_KERNEL = 2048, 512, 1 << 24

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
---@param rows? moonreel.Indices Default: all.
---@return moonreel.Examples
function Examples:detached(rows)
  local taken = rows and self.rows:take(rows) or self.rows
  local detached = Examples.new(taken:rows(), self.features, function(name, some)
    return read(self.source, name, taken:take(some))
  end)
  detached.source.parent = self.source
  return detached
end

---Whether a feature is a precomputed matrix, whose columns address these examples by position.
---@return boolean
function Examples:is_precomputed()
  return #tables.filter(self.features, function(feature)
    return kernels.kind(feature.kernel).given
  end) > 0
end

---A subset for others to be compared with: detached, unless positions matter.
---@param rows? moonreel.Indices Default: all.
---@return moonreel.Examples
function Examples:as_basis(rows)
  return self:is_precomputed() and self:subset(rows) or self:detached(rows)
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

---A large source is sampled, so that its scale is the same whichever of its parts are compared.
---@param source moonreel.ExampleSource
---@param feature moonreel.LearningFeature
---@param square? moonreel.Matrix The whole source compared with itself, if that is at hand.
---@return number
local function scale_of(source, feature, square)
  local name, kind, count = feature.name, kernels.kind(feature.kernel), source.count
  if source.parent then return scale_of(source.parent, feature) end
  if source.scales[name] then return source.scales[name] end
  local sampled = count > 2 * ROWS_FOR_A_SCALE and not kind.given
  if sampled or not square then
    local rows = base.random(1):sample(count, sampled and ROWS_FOR_A_SCALE or count)
    square = kind.compare(read(source, name, rows), nil, feature)
  end
  source.scales[name] = kernels.scale(kind, square)
  return source.scales[name]
end

---The factor that makes a feature's mean distance, or its mean self-similarity, 1.
---@param feature moonreel.LearningFeature
---@return number
function Examples:scale(feature)
  return scale_of(self.source, feature)
end

---@param source moonreel.ExampleSource
---@param basis moonreel.ExampleSource
---@param feature moonreel.LearningFeature
---@return moonreel.Matrix
local function compare_feature(source, basis, feature)
  local name, kind = feature.name, kernels.kind(feature.kernel)
  basis.loaded[name] = read(basis, name, base.sequence(1, basis.count))
  if source == basis then return kind.compare(basis.loaded[name], nil, feature) end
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
    if source.count * basis.count > LARGE_KERNEL then collectgarbage() end
    local feature = examples.features[index_of[member.name]]
    local compared = compare_feature(source, basis, feature)
    if compared:first_nonfinite() then
      errors.fail("the values of '%s' are too large to compare; scale them down", member.name)
    end
    local weight = member.weight * scale_of(basis, feature, source == basis and compared or nil)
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
  if self.count * basis.count > LARGE_KERNEL then collectgarbage() end -- earlier kernels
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
