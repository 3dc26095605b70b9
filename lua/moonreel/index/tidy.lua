-- What makes a collection quick to open and search. None of it is needed for right answers, so an
-- interrupted `index` leaves it to the next.
local base = require("moonreel.native.base")
local compact = require("moonreel.collection.compact")
local tables = require("moonreel.util.tables")

local SMALL_VALUES, MOST_SMALL_SEGMENTS = 8 << 20, 4

---The first stretch of adjacent segments that are too many for their size.
---@param feature moonreel.Feature
---@return moonreel.Segment[]?
local function crowded_stretch(feature)
  local segments = feature:segments()
  for first = 1, #segments - MOST_SMALL_SEGMENTS do
    local last, rows = first - 1, 0
    while
      segments[last + 1]
      and (rows + segments[last + 1].values:rows()) * feature.dims <= SMALL_VALUES
    do
      last, rows = last + 1, rows + segments[last + 1].values:rows()
    end
    if last - first >= MOST_SMALL_SEGMENTS then return table.move(segments, first, last, 1, {}) end
  end
end

---@param feature moonreel.Feature
---@param stretch moonreel.Segment[]
local function join(feature, stretch)
  local c = feature.collection
  c.db:run(
    "UPDATE feature_segments SET values_file = ?, shots_file = ?, compact_file = NULL WHERE id = ?",
    c.storage:add_matrix(feature.name, base.stack(tables.pluck(stretch, "values"))),
    c.storage:add_matrix("shots", base.stack(tables.pluck(stretch, "serials"))),
    stretch[1].id
  )
  local others = "DELETE FROM feature_segments WHERE feature = ? AND id > ? AND id <= ?"
  c.db:run(others, feature.id, stretch[1].id, stretch[#stretch].id)
end

---@param c moonreel.Collection
---@return boolean joined
local function join_small_segments(c)
  local features, stretches = c:feature_versions(), {}
  for index, feature in ipairs(features) do
    stretches[index] = crowded_stretch(feature)
  end
  if not next(stretches) then return false end
  c:change(function()
    for index, stretch in pairs(stretches) do
      join(features[index], stretch)
    end
  end)
  return true
end

---@param c moonreel.Collection
return function(c)
  local snapshot = c:snapshot()
  if not c:derived("shots", snapshot.key) then
    c:save_derived("shots", snapshot.key, snapshot.columns)
  end
  repeat
    local joined = join_small_segments(c)
  until not joined
  for _, feature in ipairs(c:features()) do
    -- The global pool has about a hundred features, and few of them are ever queried.
    if feature.recipe.kind ~= "global" then compact.save(feature) end
  end
end
