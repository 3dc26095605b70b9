-- Which of a collection's features a run uses, and how they form a kernel library.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local features = {}

---@param feature moonreel.Feature
---@param wanted string
---@return boolean
local function matches(feature, wanted)
  local pattern = "^" .. wanted:gsub("[^%w*]", "%%%0"):gsub("%*+", ".*") .. "$"
  local kind = feature.recipe.kind
  return kind == wanted or feature.name:find(pattern) or wanted == "visual" and kind ~= "audio"
end

---@param c moonreel.Collection
---@param wanted? string|string[] Names, in which `*` stands for anything, kinds, or "visual".
---@return moonreel.Feature[]
function features.select(c, wanted)
  local all = tables.filter(c:features(), function(feature)
    return feature:positions():rows() > 0
  end)
  if #all == 0 then errors.fail("%s has no features to learn from; index some files", c.path) end
  if not wanted then return all end
  local chosen = {}
  for _, name in ipairs(type(wanted) == "table" and wanted[1] and wanted or { wanted }) do
    options.value("learn", "a feature", name, { "string" })
    local found = tables.filter(all, function(feature)
      return matches(feature, name)
    end)
    if #found == 0 then
      errors.fail("learn: %s", errors.describe_unknown("feature", name, tables.pluck(all, "name")))
    end
    chosen = tables.merge(chosen, tables.invert(found))
  end
  return tables.filter(all, function(feature)
    return chosen[feature]
  end)
end

---The many global descriptors make one kernel, which weighs as much as each other feature.
---@param list moonreel.Feature[]
---@param kernel? string Instead of each feature's own.
---@return moonreel.UsedFeature[]
function features.library(list, kernel)
  local pool = tables.filter(list, function(feature)
    return feature.recipe.kind == "global"
  end)
  local pooled = tables.invert(pool)
  return tables.map(list, function(feature)
    return {
      name = feature.name,
      fingerprint = feature.fingerprint,
      dims = feature.dims,
      kernel = kernel or feature.kernel,
      channel = pooled[feature] and "global" or nil,
      weight = pooled[feature] and 1 / #pool or 1,
    }
  end)
end

return features
