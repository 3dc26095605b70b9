-- The scores of all concepts for a few shots, read without making Scores of each concept.
local base = require("moonreel.native.base")
local example_rows = require("moonreel.index.examples")
local native = require("moonreel.native.learn")
local pool_rows = require("moonreel.search.pool")
local recipes = require("moonreel.index.recipes")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

local concept_scores = {}

local PRIOR_SAMPLE = 1000

---@param c moonreel.Collection
---@return {names: string[], sets: table[]}
local function layout(c)
  return c.db:reading(c.remember, c, "concept layout", function()
    local concepts, sets, by_id = c:concepts(), {}, {}
    for index, set in ipairs(c:detector_sets()) do
      local query = "SELECT * FROM score_segments WHERE detector_set = ? ORDER BY id"
      local segments = tables.map(c.db:rows(query, set.id), function(segment)
        local positions = c:snapshot():positions(c.storage:matrix(segment.shots_file))
        local values = c.storage:matrix(segment.values_file)
        return { values = values, column_of = store.first_rows(positions, #c) }
      end)
      sets[index] = { detectors = set, segments = segments, slots = {}, columns = {} }
      by_id[set.id] = sets[index]
    end
    for column, concept in ipairs(concepts) do
      table.insert(by_id[concept.detector_set].slots, concept.slot)
      table.insert(by_id[concept.detector_set].columns, column)
    end
    return { names = tables.pluck(concepts, "name"), sets = sets }
  end)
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
    for _, segment in ipairs(set.segments) do
      local columns = store.lookup(segment.column_of, positions)
      local rows = store.select(columns)
      if rows:rows() > 0 then
        local values = segment.values:columns(columns:take(rows)):take(set.slots):transpose()
        pieces[#pieces + 1] = { values = values, rows = rows, cols = set.columns }
      end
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
    local features, by_name = tables.filter(set.detectors.features, function(feature)
      return recipes.computable(feature) and feature.recipe.kind ~= "audio"
    end), {}
    if #features > 0 and set.detectors:model() then
      for index, rows in ipairs((example_rows(c, outside, features))) do
        by_name[features[index].name], count = rows, rows:rows()
      end
      local values = require("moonreel.concepts.apply")(set.detectors, by_name)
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

---Each concept's mean score over a sample of the collection.
---@param c moonreel.Collection
---@return number[]
function concept_scores.priors(c)
  return c:remember("concept priors", function()
    local sample = base.random(1):sample(#c, math.min(#c, PRIOR_SAMPLE))
    return pool_rows(concept_scores.of_shots(c, sample), "mean"):values()
  end)
end

return concept_scores
