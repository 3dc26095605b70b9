-- The built-in features by name, and the presets that choose among them. doc/features.md has the
-- measurements behind the choice.
local errors = require("moonreel.util.errors")
local pool = require("moonreel.describe.pool")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

local library = {}
for _, descriptor in ipairs(sampling.descriptors) do
  local words = { kind = "words", descriptor = descriptor }
  -- Colour tells most over large patches, and intensity over small ones.
  local cells = (descriptor == "sift" or descriptor == "surf") and { 4, 8 } or { 12, 18 }
  library["dense-" .. descriptor] = tables.merge(words, { sampler = "dense", cells = cells })
  if descriptor ~= "surf" then
    library["harris-" .. descriptor] = tables.merge(words, { sampler = "harris-laplace" })
  end
end

local named = tables.merge(library)
for name, request in pairs(pool.by_name) do
  named[name] = tables.merge(request, { kind = "global", weight = 0.2 })
end

named.audio = { kind = "audio" }
named["audio-windows"] = { kind = "audio", windows = 11 }

local presets = {}

---The recipe of a built-in feature.
---@param name string
---@param changes? table Fields to replace.
---@return table
function presets.recipe(name, changes)
  local known = named[name] or errors.lookup("feature", name, tables.merge(named, presets.groups))
  return tables.merge(known, { name = name }, changes)
end

-- A name here stands for all these features. The global ones are many and weak, so together they
-- weigh less than one of words.
---@type table<string, (string|table)[]>
presets.groups = { ["kernel-library"] = tables.keys(library) }
presets.groups["global-pool"] = tables.map(pool.names, function(name)
  return presets.recipe(name, { weight = 0.0012 })
end)

local function variant(name, of, changes)
  return presets.recipe(of, tables.merge(changes, { name = name }))
end

presets.fast = {
  extra_frames = 0,
  features = {
    variant("small-opponent-sift", "dense-opponent-sift", { words = 512, cells = { 12 } }),
    presets.recipe("color-correlogram-cross", { weight = 0.3 }),
    presets.recipe("binary-patterns-cross", { weight = 0.4 }),
  },
}

presets.standard = {
  extra_frames = 2,
  features = {
    "dense-opponent-sift",
    variant("small-sift", "dense-sift", { words = 1024, cells = { 6 }, weight = 0.3 }),
    presets.recipe("color-correlogram-cross", { weight = 0.15 }),
    presets.recipe("binary-patterns-cross", { weight = 0.08 }),
  },
}

presets.full = {
  extra_frames = 6,
  features = {
    "dense-opponent-sift",
    variant("fine-c-sift", "dense-c-sift", { words = 2048, cells = { 6, 12 }, weight = 0.7 }),
    variant("fine-sift", "dense-sift", { words = 2048, weight = 0.4 }),
    variant("corner-opponent-sift", "harris-opponent-sift", { words = 1024, weight = 0.05 }),
    "global-pool",
    "color-correlogram-cross",
    presets.recipe("binary-patterns-cross", { weight = 0.28 }),
  },
}

return presets
