-- Stored detectors and their scores. What a model means is the business of moonreel.concepts.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local detectors = {}

---@class moonreel.ScoreBlock
---@field scores moonreel.Matrix Shots x concepts; NaN is absent.
---@field positions moonreel.Matrix

---Detectors that were trained together.
---@class moonreel.DetectorSet
---@field id integer
---@field features moonreel.Feature[] The versions that it was trained on.
---@field package collection moonreel.Collection
---@field package record table
local DetectorSet = {}
DetectorSet.__index = DetectorSet

---The data given to `save_detectors`; nil for scores that came without a model.
---@return any
function DetectorSet:model()
  return self.record.model_file and self.collection.storage:bundle(self.record.model_file)
end

---The position of the first shot added since it last scored, if there is one.
---@return integer?
function DetectorSet:first_unscored()
  local newer = store.select(self.collection:snapshot().serials, self.record.scored_to + 1)
  return newer:rows() > 0 and newer:get(1) --[[@as integer]] or nil
end

---@param c moonreel.Collection
---@param set integer
---@param blocks moonreel.ScoreBlock[]
local function add_blocks(c, set, blocks)
  local snapshot = c:snapshot()
  if #blocks > 0 then
    local scores = base.stack(tables.pluck(blocks, "scores")):astype("f32"):transpose()
    local serials = snapshot.serials:take(base.stack(tables.pluck(blocks, "positions")))
    assert(scores:cols() == serials:rows(), "every row of scores needs a position")
    c.db:run(
      "INSERT INTO score_segments (detector_set, values_file, shots_file) VALUES (?, ?, ?)",
      set,
      c.storage:add_matrix("scores", scores),
      c.storage:add_matrix("shots", serials)
    )
  end
  c.db:run("UPDATE detector_sets SET scored_to = ? WHERE id = ?", snapshot:last_serial(), set)
end

---Stores the scores of all shots from `first_unscored` on.
---@param blocks moonreel.ScoreBlock[]
function DetectorSet:add_scores(blocks)
  self.collection:change(add_blocks, self.collection, self.id, blocks)
end

---@param c moonreel.Collection
---@return moonreel.DetectorSet[]
function detectors.sets(c)
  local by_id = {}
  for _, feature in ipairs(c:feature_versions()) do
    by_id[feature.id] = feature
  end
  return tables.map(c.db:rows("SELECT * FROM detector_sets ORDER BY id"), function(record)
    local query = "SELECT feature FROM detector_features WHERE detector_set = ? ORDER BY rowid"
    local features = tables.map(c.db:rows(query, record.id), function(used)
      return by_id[used.feature]
    end)
    local set = { id = record.id, features = features, collection = c, record = record }
    return setmetatable(set, DetectorSet)
  end)
end

---Deletes detectors without a concept, then old feature versions without a detector.
---@param c moonreel.Collection
function detectors.drop_unused(c)
  c.db:script([[
    DELETE FROM detector_sets WHERE id NOT IN (SELECT detector_set FROM concepts);
    DELETE FROM features WHERE retired AND id NOT IN (SELECT feature FROM detector_features);
  ]])
end

---@class moonreel.NewDetectors
---@field concepts table[] In the order of the score columns; each has a `name`, and any plain data.
---@field blocks moonreel.ScoreBlock[] Scores of the collection's shots.
---@field model? any Plain data.
---@field features? moonreel.Feature[]

---@param c moonreel.Collection
---@param new moonreel.NewDetectors
function detectors.save(c, new)
  c:change(function()
    local model = new.model and c.storage:add_bundle("detectors", new.model)
    local set = c.db:run("INSERT INTO detector_sets (model_file) VALUES (?)", model)
    for _, feature in ipairs(new.features or {}) do
      c.db:run("INSERT INTO detector_features VALUES (?, ?)", set, feature.id)
    end
    for slot, concept in ipairs(new.concepts) do
      local about = bundle.pack(concept)
      c.db:run(
        "INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?)",
        concept.name,
        set,
        slot,
        about
      )
    end
    add_blocks(c, set, new.blocks)
    detectors.drop_unused(c)
  end)
end

---@param c moonreel.Collection
---@return table[]
function detectors.concepts(c)
  return tables.map(c.db:rows("SELECT * FROM concepts ORDER BY name"), function(record)
    local place = { detector_set = record.detector_set, slot = record.slot }
    return tables.merge(bundle.unpack(record.about), place)
  end)
end

---@param c moonreel.Collection
---@param name string
---@return table
local function find_concept(c, name)
  local concept = c.db:row("SELECT * FROM concepts WHERE name = ?", name)
  if concept then return concept end
  local names = tables.pluck(c.db:rows("SELECT name FROM concepts"), "name")
  if #names == 0 then
    errors.fail(
      "%s has no concepts yet; train some with: moonreel learn %s LABELS.csv",
      c.path,
      c.path
    )
  end
  error(errors.describe_unknown("concept", name, names), 0)
end

---@param c moonreel.Collection
---@param name string
---@return moonreel.Scores
function detectors.scores(c, name)
  local concept, values, positions = find_concept(c, name), {}, {}
  local query = "SELECT * FROM score_segments WHERE detector_set = ? ORDER BY id"
  for index, segment in ipairs(c.db:rows(query, concept.detector_set)) do
    values[index] = c.storage:matrix(segment.values_file):slice(concept.slot, concept.slot)
    positions[index] = c:snapshot():positions(c.storage:matrix(segment.shots_file))
  end
  return require("moonreel.scores").sparse(c:items(), positions, values):named(name)
end

return detectors
