-- Forgets damaged files, and only what depends on them, so that `index` and `learn` make them again.
local base = require("moonreel.native.base")
local detectors = require("moonreel.collection.detectors")
local features = require("moonreel.index.features")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local FORGET = {
  "DELETE FROM derived WHERE file = ?1",
  "UPDATE feature_segments SET compact_file = NULL WHERE compact_file = ?1"
    .. " OR feature IN (SELECT id FROM features WHERE basis_file = ?1)",
  "UPDATE features SET basis_file = NULL WHERE basis_file = ?1",
  "DELETE FROM feature_segments WHERE ?1 IN (values_file, shots_file)",
  -- Scoring again would replace out-of-fold scores with optimistic ones, so these need `learn`.
  [[DELETE FROM concepts WHERE detector_set IN (
    SELECT id FROM detector_sets WHERE model_file = ?1
    UNION SELECT detector_set FROM score_segments WHERE ?1 IN (values_file, shots_file)
    UNION SELECT detector_set FROM detector_features JOIN features ON id = feature
      WHERE assets_file = ?1)]],
}

---@param feature moonreel.Feature
local function encode_again_where_missing(feature)
  local c, present = feature.collection, feature:positions()
  local videos = feature.snapshot.columns.video
  local has = tables.invert(present:rows() > 0 and videos:take(present):values() or {})
  for _, video in ipairs(c.db:column("i32", "SELECT number FROM videos"):values()) do
    if not has[video] then
      local lower = "UPDATE videos SET encoded_to = min(encoded_to, ?) WHERE number = ?"
      c.db:run(lower, feature.id - 1, video)
    end
  end
end

---@param c moonreel.Collection
---@param damaged string[] Names under data/.
---@return {concepts: string[], imports: string[]} lost What `index` cannot bring back.
local function repair(c, damaged)
  local before, holed, is_damaged = tables.pluck(c:concepts(), "name"), {}, tables.invert(damaged)
  for _, name in ipairs(damaged) do
    local query = "SELECT feature FROM feature_segments WHERE ?1 IN (values_file, shots_file)"
    for _, segment in ipairs(c.db:rows(query, name)) do
      holed[segment.feature] = true
    end
    for _, statement in ipairs(FORGET) do
      c.db:run(statement, name)
    end
  end
  detectors.drop_unused(c)
  local imports = {}
  for _, feature in ipairs(c:feature_versions()) do
    if is_damaged[feature.record.assets_file] then
      if not feature.retired then features.wait_for(c, feature.recipe) end
      c.db:run("DELETE FROM features WHERE id = ?", feature.id)
    elseif holed[feature.id] and recipes.computable(feature) then
      encode_again_where_missing(feature)
    elseif holed[feature.id] then
      imports[#imports + 1] = feature.name
    end
  end
  local after = tables.invert(tables.pluck(c:concepts(), "name"))
  local concepts = tables.filter(before, function(name)
    return not after[name]
  end)
  return { concepts = concepts, imports = imports }
end

---@param c moonreel.Collection
---@param damaged string[]
---@return {concepts: string[], imports: string[]}
return function(c, damaged)
  return base.uninterrupted(c.change, c, repair, c, damaged)
end
