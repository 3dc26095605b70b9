-- Which of a collection's features a session shows first, and clusters by.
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

return features
