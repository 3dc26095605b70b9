-- Some shots of a collection, as examples for the learners. Subsets share their distances.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local column = require("moonreel.concepts.labels").column
local native = require("moonreel.native.learn")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---A feature as a detector records it.
---@class moonreel.UsedFeature: moonreel.LearningFeature
---@field fingerprint string
---@field grey? boolean It sees no colour.

---Frames of some shots: first every key frame, then every second frame, and so on.
---@class moonreel.Frames
---@field examples moonreel.Examples
---@field rows moonreel.Matrix Which of the shots each belongs to.
---@field map fun(feature: string, change: function): moonreel.Matrix Applies a row-wise function.
---@field layers moonreel.Matrix[] The numbers of the key frames, of the second frames, and so on.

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

---@class moonreel.FrameSource
---@field examples moonreel.Examples
---@field indices moonreel.Matrix[] For each layer, the example of each shot of the whole, or 0.
---@field parts table<string, {values: moonreel.Matrix[], rows: moonreel.Matrix}> By feature.

---@param layers moonreel.Matrix[] The rows of the whole that each layer holds.
---@param count integer Of the whole.
---@return moonreel.FrameSource
local function new_source(layers, count)
  local parts, total = {}, 0
  local indices = tables.map(layers, function(rows)
    total = total + rows:rows()
    return store.lookup(
      base.sequence(total - rows:rows() + 1, total),
      store.first_rows(rows, count)
    )
  end)
  local examples = Examples.new(total, {}, function(name, some)
    return store.gather(parts[name].values, parts[name].rows:take(some))
  end)
  return { examples = examples, indices = indices, parts = parts }
end

---One source serves all features that cover the same frames, so that runs share distances.
---@param whole table
---@param features moonreel.Feature[]
---@param extra_frames integer
---@return moonreel.FrameSource
local function source(whole, features, extra_frames)
  local complete, layers, stored = having(features, whole.positions), {}, {}
  for frame = 0, extra_frames do
    local rows, present = locate(features, whole.positions:take(complete), frame)
    if frame > 0 and present:rows() == 0 then break end
    layers[frame + 1] = complete:take(present)
    for name, own in pairs(rows) do
      stored[name] = tables.extend(stored[name] or {}, { own:take(present) })
    end
  end
  local key = bundle.fingerprint(layers)
  for _, feature in ipairs(features) do
    if feature.retired then key = key .. feature.fingerprint end -- its name may be another's too
  end
  whole.sources[key] = whole.sources[key] or new_source(layers, whole.positions:rows())
  for _, feature in ipairs(features) do
    local values = tables.pluck(feature:segments(), "values")
    whole.sources[key].parts[feature.name] =
      { values = values, rows = base.stack(stored[feature.name]) }
  end
  return whole.sources[key]
end

---Rows that lie close together are read in place, with those between them, instead of copied.
---@param values moonreel.Matrix[]
---@param rows moonreel.Matrix
---@param change fun(rows: moonreel.Matrix): moonreel.Matrix
---@return moonreel.Matrix
local function map_rows(values, rows, change)
  local range = native.summarise(rows)
  local first, last = math.floor(range.lowest[1]), math.floor(range.highest[1])
  if last - first >= 2 * rows:rows() then return change(store.gather(values, rows)) end
  local within = native.affine(rows, { 1 }, { 1 - first }):astype("i32")
  return change(store.gather(values, base.sequence(first, last))):take(within)
end

---The frames of the shots that have all these features.
---@param used moonreel.UsedFeature[]
---@param extra_frames integer At most this many besides the key frame.
---@return moonreel.Frames
function Shots:frames(used, extra_frames)
  local features = tables.map(used, function(feature)
    return Shots.feature(self.collection, feature)
  end)
  local key = extra_frames .. " " .. table.concat(tables.pluck(used, "fingerprint"))
  self.whole.sources[key] = self.whole.sources[key] or source(self.whole, features, extra_frames)
  local found, rows, taken, layers, total = self.whole.sources[key], {}, {}, {}, 0
  for layer, index in ipairs(found.indices) do
    local own = store.lookup(index, self.rows)
    rows[layer] = store.select(own)
    taken[layer], layers[layer] =
      own:take(rows[layer]), base.sequence(total + 1, total + rows[layer]:rows())
    total = total + rows[layer]:rows()
  end
  local examples = found.examples:subset(base.stack(taken), used)
  local function map(name, change)
    return map_rows(found.parts[name].values, found.parts[name].rows:take(examples.rows), change)
  end
  return { examples = examples, rows = base.stack(rows), layers = layers, map = map }
end

return Shots
