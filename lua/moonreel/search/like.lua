-- Search by example: nearest neighbours on a collection's features.
local base = require("moonreel.native.base")
local basis = require("moonreel.collection.basis")
local example_rows = require("moonreel.index.examples")
local features_for = require("moonreel.search.features").needed
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local pool_rows = require("moonreel.search.pool")
local scores = require("moonreel.scores")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.LikeOptions
---@field feature? string|string[] Default: the collection's strongest kind of feature.
---@field pool? "max"|"mean" Over several examples (default `max`: the nearest one counts).
---@field depth? integer In a large collection, only about this many shots are scored (default 1000).

local OPTIONS = {
  feature = { "string|table" },
  pool = { "string", default = "max", choices = { "max", "mean" } },
  depth = { "integer", default = 1000, min = 1 },
}

local EXACT_UP_TO_VALUES = 1 << 27 -- about 4,000 shots of a pyramid histogram
local BLOCK_VALUES = 1 << 24
local YARDSTICK_ROWS = 32

---The factor that makes the mean distance from the examples to other shots 1, so that features of
---any scale count alike.
---@param feature moonreel.Feature
---@param rows moonreel.Matrix
---@return number
local function distance_scale(feature, rows)
  local present = feature:positions()
  local some = base.random(1):sample(present:rows(), math.min(present:rows(), YARDSTICK_ROWS))
  local distances = kernels.kind(feature.kernel).compare(feature:rows(present:take(some)), rows)
  local mean = native.summarise(distances:reshape(some:rows() * rows:rows(), 1)).mean[1]
  return mean > 0 and 1 / mean or 1
end

---The shots to measure exactly: all of a small collection, or the head of each compact embedding.
---@param features moonreel.Feature[]
---@param rows moonreel.Matrix[]
---@param depth integer
---@return moonreel.Matrix positions
local function candidates(features, rows, depth)
  local count, width, heads = features[1].snapshot.count, 0, {}
  for _, feature in ipairs(features) do
    width = width + feature.dims
  end
  local positions = features[1]:positions()
  if count > 4 * depth and count * width > EXACT_UP_TO_VALUES or count > 100 * depth then
    for index, feature in ipairs(features) do
      local compact = feature:compact()
      local removed = compact.positions:rows() - feature:positions():rows()
      local wanted = basis.shortlist_size(compact.basis, depth) + removed
      heads[index] =
        compact.positions:take(store.shortlist(compact.blocks, compact:encode(rows[index]), wanted))
    end
    positions = #heads == 1 and heads[1] or store.select(store.first_rows(base.stack(heads), count))
  end
  for _, feature in ipairs(features) do
    positions = feature:positions(positions)
  end
  return positions
end

---exp(-the weighted mean of the scaled distances), pooled over the examples.
---@param features moonreel.Feature[]
---@param rows moonreel.Matrix[]
---@param positions moonreel.Matrix
---@param pool "max"|"mean"
---@return moonreel.Matrix[]
local function likeness(features, rows, positions, pool)
  local total, step, parts = 0, BLOCK_VALUES, {}
  for _, feature in ipairs(features) do
    total, step =
      total + (feature.recipe.weight or 1), math.min(step, BLOCK_VALUES // feature.dims + 1)
  end
  local weights = tables.map(features, function(feature, index)
    return -distance_scale(feature, rows[index]) * (feature.recipe.weight or 1) / total
  end)
  for first = 1, positions:rows(), step do
    local some = positions:slice(first, math.min(first + step - 1, positions:rows()))
    local distances = tables.map(features, function(feature, index)
      return kernels.kind(feature.kernel).compare(feature:rows(some), rows[index])
    end)
    local by_example = native.blend(distances, weights, { exponential = true }):transpose()
    parts[#parts + 1] = pool_rows(by_example, pool)
  end
  return parts
end

---@param c moonreel.Collection
---@param examples moonreel.Example|moonreel.Example[]
---@param opts? moonreel.LikeOptions
---@return moonreel.Scores
return function(c, examples, opts)
  local checked = options.check("like", opts, OPTIONS)
  local features = features_for(c, examples, checked.feature)
  local rows = example_rows(c, examples, features)
  local positions = candidates(features, rows, checked.depth)
  local values = positions:rows() > 0
    and base.beside(likeness(features, rows, positions, checked.pool))
  return scores.sparse(c:items(), positions, values or positions):named("like")
end
