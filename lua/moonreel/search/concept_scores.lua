-- The scores of all concepts for a few shots, read without making Scores of each concept.
local base = require("moonreel.native.base")
local example_rows = require("moonreel.index.examples")
local native = require("moonreel.native.learn")
local recipes = require("moonreel.index.recipes")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local concept_scores = {}

local PRIOR_SAMPLE = 1000

---Where one set of detectors keeps its scores.
---@class moonreel.StoredScores
---@field detectors moonreel.DetectorSet
---@field segments moonreel.Matrix[] Slots x shots.
---@field before integer[] How many shots come before each segment.
---@field place moonreel.Matrix Each position's column over all segments, or 0.
---@field slots integer[] Those that are in use.
---@field columns integer[] Their numbers among all concepts.

---@param c moonreel.Collection
---@param set moonreel.DetectorSet
---@return moonreel.StoredScores
local function map_scores(c, set)
  local stored = { detectors = set, segments = {}, before = { 0 }, slots = {}, columns = {} }
  local query, positions = "SELECT * FROM score_segments WHERE detector_set = ? ORDER BY id", {}
  for index, segment in ipairs(c.db:rows(query, set.id)) do
    positions[index] = c:snapshot():positions(c.storage:matrix(segment.shots_file))
    stored.segments[index] = c.storage:matrix(segment.values_file)
    stored.before[index + 1] = stored.before[index] + positions[index]:rows()
  end
  stored.place = store.first_rows(positions[1] and base.stack(positions) or {}, #c)
  return stored
end

---@param c moonreel.Collection
---@return {names: string[], sets: moonreel.StoredScores[]}
local function layout(c)
  return c.db:reading(c.remember, c, "concept layout", function()
    local concepts, sets, by_id = c:concepts(), {}, {}
    for index, set in ipairs(c:detector_sets()) do
      sets[index] = map_scores(c, set)
      by_id[set.id] = sets[index]
    end
    for column, concept in ipairs(concepts) do
      table.insert(by_id[concept.detector_set].slots, concept.slot)
      table.insert(by_id[concept.detector_set].columns, column)
    end
    return { names = tables.pluck(concepts, "name"), sets = sets }
  end)
end

---@param set moonreel.StoredScores
---@param positions moonreel.Indices
---@return table<integer, {rows: integer[], columns: integer[]}> By segment.
local function locate(set, positions)
  local found, segment, before = {}, 1, set.before
  for row, place in ipairs(store.lookup(set.place, positions):values()) do
    if place > 0 then
      while place <= before[segment] or place > before[segment + 1] do
        segment = segment + (place <= before[segment] and -1 or 1)
      end
      found[segment] = found[segment] or { rows = {}, columns = {} }
      local own = found[segment]
      own.rows[#own.rows + 1], own.columns[#own.columns + 1] = row, place - before[segment]
    end
  end
  return found
end

---The concepts, in the order of the columns below.
---@param c moonreel.Collection
---@return string[]
function concept_scores.names(c)
  return layout(c).names
end

---A row for each of these shots and a column for each concept; NaN where there is no score.
---@param c moonreel.Collection
---@param positions moonreel.Indices
---@return moonreel.Matrix
function concept_scores.of_shots(c, positions)
  local stored, pieces = layout(c), {}
  for _, set in ipairs(stored.sets) do
    for segment, own in pairs(locate(set, positions)) do
      local values = set.segments[segment]:columns(own.columns):take(set.slots):transpose()
      pieces[#pieces + 1] = { values = values, rows = own.rows, cols = set.columns }
    end
  end
  local count = type(positions) == "table" and #positions or positions:rows()
  return native.assemble(count, #stored.names, pieces)
end

---@param c moonreel.Collection
---@param outside moonreel.Example[]
---@return moonreel.Matrix
local function of_pictures(c, outside)
  local stored, pieces, count = layout(c), {}, 0
  for _, set in ipairs(stored.sets) do
    local features = tables.filter(set.detectors.features, function(feature)
      return recipes.computable(feature) and feature.recipe.kind ~= "audio"
    end)
    if #features > 0 and set.detectors:model() then
      local place, given = tables.invert(set.detectors.features), {}
      for index, rows in ipairs((example_rows(c, outside, features))) do
        given[place[features[index]]], count = rows, rows:rows()
      end
      local values = require("moonreel.concepts.apply")(set.detectors, given)
      pieces[#pieces + 1] = { values = values:columns(set.slots), cols = set.columns }
    end
  end
  return native.assemble(count, #stored.names, pieces)
end

---Likewise for examples: stored scores for shots, and the detectors' own for other pictures.
---@param c moonreel.Collection
---@param examples moonreel.Example[]
---@return moonreel.Matrix
function concept_scores.of_examples(c, examples)
  local _, resolved = example_rows(c, examples, {})
  local stored = concept_scores.of_shots(c, tables.pluck(resolved.shots, "position"))
  local outside = tables.extend(resolved.clips, resolved.images)
  return #outside > 0 and base.stack { stored, of_pictures(c, outside) } or stored
end

---A concept's mean score over a sample of the collection; NaN if it has none there.
---@param c moonreel.Collection
---@param name string
---@return number
function concept_scores.prior(c, name)
  local known = c:remember("concept priors", function()
    local sample = base.random(1):sample(#c, math.min(#c, PRIOR_SAMPLE))
    local by_name, stored = {}, layout(c)
    for _, set in ipairs(stored.sets) do
      local located = locate(set, sample)
      for index, column in ipairs(set.columns) do
        by_name[stored.names[column]] = { set = set, slot = set.slots[index], located = located }
      end
    end
    return by_name
  end)
  local concept = known[name]
  if not concept.prior then
    local total, count = 0, 0
    for _, segment in ipairs(tables.keys(concept.located)) do
      local row = concept.set.segments[segment]:slice(concept.slot, concept.slot)
      for _, score in ipairs(row:columns(concept.located[segment].columns):values()) do
        if score == score then
          total, count = total + score, count + 1
        end
      end
    end
    concept.prior = total / count
  end
  return concept.prior
end

return concept_scores
