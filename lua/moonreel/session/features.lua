-- Which of a collection's features a session shows first, and clusters by.
local errors = require("moonreel.util.errors")
local lists = require("moonreel.session.lists")
local tables = require("moonreel.util.tables")

local features = {}

local STRENGTH = { model = 1, words = 2, global = 3, imported = 4, audio = 5 }

---The features that any shot has, those that find similar shots best first.
---@param c moonreel.Collection
---@return moonreel.Feature[]
function features.by_strength(c)
  local found = tables.filter(c:features(), function(feature)
    return feature:positions():rows() > 0
  end)
  table.sort(found, function(a, b)
    local first, second = STRENGTH[a.recipe.kind], STRENGTH[b.recipe.kind]
    return first < second or first == second and a.id < b.id
  end)
  return found
end

---The feature that stands for a shot's look: the preferred one if it is there, else the strongest.
---@param c moonreel.Collection
---@param preferred? string
---@return moonreel.Feature
function features.visual(c, preferred)
  local all = features.by_strength(c)
  return all[tables.invert(tables.pluck(all, "name"))[preferred] or 1]
    or errors.fail("%s has no features yet; compute them with: moonreel index %s", c.path, c.path)
end

---The compact codes of those of the shots that have a feature, and the index of each in `ids`.
---@param feature moonreel.Feature
---@param ids string[]
---@return moonreel.Matrix? codes Nil if none has it.
---@return integer[] indices
function features.codes(feature, ids)
  local positions = lists.positions(feature.collection, ids)
  local having, index_of = feature:positions(positions), tables.invert(positions)
  local indices = tables.map(having:values(), function(position)
    return index_of[position]
  end)
  return indices[1] and feature:compact():rows(having), indices
end

return features
