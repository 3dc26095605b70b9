-- Which of a collection's features a run uses, and how they form a kernel library.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local features = {}

---@param feature moonreel.Feature
---@param wanted string
---@return boolean
local function matches(feature, wanted)
  local pattern = "^" .. wanted:gsub("[^%w*]", "%%%0"):gsub("%*+", ".*") .. "$"
  local kind = feature.recipe.sound and "audio" or feature.recipe.kind
  return kind == wanted
    or feature.recipe.kind == wanted
    or feature.name:find(pattern) ~= nil
    or wanted == "visual" and kind ~= "audio"
end

---@param c moonreel.Collection
---@param wanted? string|string[] Names, in which `*` stands for anything, kinds, or "visual".
---@param lenient? boolean Passes over those that the collection lacks, and takes all if it has none.
---@return moonreel.Feature[]
function features.select(c, wanted, lenient)
  local all = tables.filter(c:features(), function(feature)
    return feature:positions():rows() > 0
  end)
  if #all == 0 then errors.fail("%s has no features to learn from; index some files", c.path) end
  if not wanted then return all end
  local chosen, named = {}, tables.invert(tables.pluck(all, "name"))
  ---@type any[]
  local names = { wanted }
  if type(wanted) == "table" and wanted[1] then names = wanted end
  for _, name in ipairs(names) do
    options.value("learn", "a feature", name, { "string" })
    local found = tables.filter(all, function(feature)
      return feature.name == name or not named[name] and matches(feature, name)
    end)
    if #found == 0 and not lenient then
      errors.fail("learn: %s", errors.describe_unknown("feature", name, tables.pluck(all, "name")))
    end
    chosen = tables.merge(chosen, tables.invert(found))
  end
  return tables.filter(all, function(feature)
    return chosen[feature] or not next(chosen)
  end)
end

local FAMILY_OF_KIND = { words = "picture", global = "picture" }

---Splits features into families: of one nature, and present in the same shots.
---@param list moonreel.Feature[]
---@return {title: string, features: moonreel.Feature[]}[]
function features.families(list)
  local families, by_key = {}, {}
  for _, feature in ipairs(list) do
    local title = FAMILY_OF_KIND[feature.recipe.kind] or feature.recipe.kind
    local key = title .. base.digest(feature:positions())
    if not by_key[key] then
      by_key[key] = { title = by_key[title] and feature.name or title, features = {} }
      families[#families + 1], by_key[title] = by_key[key], true
    end
    table.insert(by_key[key].features, feature)
  end
  return families
end

local SEES_NO_COLOUR = tables.invert {
  "sift",
  "surf",
  "wavelet-texture",
  "edge-histogram",
  "thumbnail",
  "gabor-texture",
  "binary-patterns",
  "co-occurrence",
  "gradient-histogram",
  "grey-histogram",
}

---The kernel library. Global descriptors are many and weak, so beside other features they make
---two kernels, of colour and of texture; on their own, there is one for each descriptor.
---@param list moonreel.Feature[]
---@param kernel? string Instead of each feature's own.
---@return moonreel.UsedFeature[]
function features.library(list, kernel)
  local mixed = #tables.filter(list, function(feature)
    return feature.recipe.kind ~= "global"
  end) > 0
  return tables.map(list, function(feature)
    local recipe = feature.recipe
    local grey = SEES_NO_COLOUR[recipe.descriptor] ~= nil
    local pooled = grey and "global-texture" or "global-colour"
    return {
      grey = grey or nil,
      name = feature.name,
      fingerprint = feature.fingerprint,
      dims = feature.dims,
      kernel = kernel or feature.kernel,
      channel = recipe.kind == "global" and (mixed and pooled or recipe.descriptor) or nil,
      weight = recipe.weight or 1,
    }
  end)
end

---The channels of a library that see no colour, if it has visual words that do. Colour SIFT holds
---an intensity channel already, and on some footage a second one only dilutes the kernel.
---@param library moonreel.UsedFeature[]
---@return string[]?
function features.spare_channels(library)
  local spare, has_colour_words = {}, false
  for _, feature in ipairs(library) do
    if feature.grey then spare[feature.channel or feature.name] = true end
    has_colour_words = has_colour_words or not feature.grey and not feature.channel
  end
  return has_colour_words and tables.keys(spare) or nil
end

return features
