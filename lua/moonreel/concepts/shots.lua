-- Some shots of a collection, as examples for the learners. Subsets share their distances.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local column = require("moonreel.concepts.labels").column
local errors = require("moonreel.util.errors")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---A feature as a detector records it.
---@class moonreel.UsedFeature: moonreel.LearningFeature
---@field fingerprint string

---One frame of each shot that has that many.
---@class moonreel.FrameLayer
---@field examples moonreel.Examples
---@field rows moonreel.Matrix Which of the shots they belong to.

---@class moonreel.Shots
---@field collection moonreel.Collection
---@field positions moonreel.Matrix
---@field count integer
---@field scored? table<moonreel.DetectorNode, moonreel.Matrix>
---@field package whole {positions: moonreel.Matrix, sources: table}
---@field package rows moonreel.Matrix Its rows of the whole.
local Shots = {}
Shots.__index = Shots

---@param c moonreel.Collection
---@param positions moonreel.Matrix
---@return moonreel.Shots
function Shots.of(c, positions)
  local shots = { collection = c, positions = positions, count = positions:rows() }
  shots.whole, shots.rows = { positions = positions, sources = {} }, base.sequence(1, shots.count)
  return setmetatable(shots, Shots)
end

---@param rows moonreel.Indices
---@return moonreel.Shots
function Shots:subset(rows)
  local taken = { positions = self.positions:take(rows), rows = self.rows:take(rows) }
  taken.count = taken.rows:rows()
  taken.collection, taken.whole = self.collection, self.whole
  return setmetatable(taken, Shots)
end

---The positions from `first` to `last` that are not listed.
---@param listed moonreel.Matrix
---@param first integer
---@param last integer
---@return moonreel.Matrix
function Shots.others(listed, first, last)
  local is_listed, others = tables.invert(listed:values()), {}
  for position = first, last do
    if not is_listed[position] then others[#others + 1] = position end
  end
  return column(others)
end

---The stored version that a detector was trained on.
---@param c moonreel.Collection
---@param used moonreel.UsedFeature
---@return moonreel.Feature
function Shots.feature(c, used)
  for _, feature in ipairs(c:feature_versions()) do
    if feature.fingerprint == used.fingerprint then return feature end
  end
  error(("%s lacks the version of '%s' that the detectors need"):format(c.path, used.name), 0)
end

---The shot of each stored row, and the row of each shot's key frame.
---@param feature moonreel.Feature
---@return {owners: moonreel.Matrix, keys: moonreel.Matrix}
local function layout(feature)
  return feature.collection:remember(feature, function()
    local positions = tables.pluck(feature:segments(), "positions")
    local owners = #positions > 0 and base.stack(positions) or column {}
    return { owners = owners, keys = store.first_rows(owners, feature.snapshot.count) }
  end)
end

---Where each feature stores one frame of the shots. One with fewer frames repeats its key frame.
---@param features moonreel.Feature[]
---@param positions moonreel.Matrix Shots that have all the features.
---@param frame integer 0 is the key frame.
---@return table<string, moonreel.Matrix> stored By feature, a row for each of the shots.
---@return moonreel.Matrix present The shots that have this frame.
local function locate(features, positions, frame)
  local stored, found = {}, {}
  for _, feature in ipairs(features) do
    local owners, rows = layout(feature).owners, store.lookup(layout(feature).keys, positions)
    if frame > 0 and owners:rows() > feature:positions():rows() then
      rows = column(tables.map(rows:values(), function(key, index)
        local own = key + frame <= owners:rows() and owners:get(key + frame) == owners:get(key)
        found[index] = own or found[index] or nil
        return own and key + frame or key
      end))
    end
    stored[feature.name] = rows
  end
  return stored, frame == 0 and base.sequence(1, positions:rows()) or column(tables.keys(found))
end

---@param features moonreel.Feature[]
---@param positions moonreel.Matrix
---@return moonreel.Matrix rows
local function having(features, positions)
  local rows = base.sequence(1, positions:rows())
  for _, feature in ipairs(features) do
    rows = rows:take(store.select(store.lookup(layout(feature).keys, positions:take(rows))))
  end
  return rows
end

---One source serves all features that cover the same shots, so that runs share distances.
---@param whole table
---@param features moonreel.Feature[]
---@param frame integer
---@return {examples: moonreel.Examples, index: moonreel.Matrix}
local function source(whole, features, frame)
  local complete = having(features, whole.positions)
  local stored, present = locate(features, whole.positions:take(complete), frame)
  local rows = complete:take(present)
  local key = frame .. " " .. base.digest(rows)
  for _, feature in ipairs(features) do
    if feature.retired then key = key .. feature.fingerprint end -- its name may be another's too
  end
  if not whole.sources[key] then
    local parts = {}
    local examples = Examples.new(rows:rows(), {}, function(name, some)
      return store.gather(parts[name].values, parts[name].rows:take(some))
    end)
    local index = store.first_rows(rows, whole.positions:rows())
    whole.sources[key] = { examples = examples, index = index, parts = parts }
  end
  for _, feature in ipairs(features) do
    local values = tables.pluck(feature:segments(), "values")
    local part = { values = values, rows = stored[feature.name]:take(present) }
    whole.sources[key].parts[feature.name] = part
  end
  return whole.sources[key]
end

---One frame of each of the shots that have all these features.
---@param used moonreel.UsedFeature[]
---@param frame? integer Default 0, the key frame.
---@return moonreel.FrameLayer
function Shots:frame(used, frame)
  local features = tables.map(used, function(feature)
    return Shots.feature(self.collection, feature)
  end)
  if #features == 0 then errors.fail("a detector needs at least one feature") end
  local found = source(self.whole, features, frame or 0)
  local index = store.lookup(found.index, self.rows)
  local rows = store.select(index)
  return { examples = found.examples:subset(index:take(rows), used), rows = rows }
end

return Shots
