-- The built-in features by name, and the presets that choose among them. doc/features.md has the
-- measurements behind the choice.
local errors = require("moonreel.util.errors")
local pool = require("moonreel.describe.pool")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

local library = {}
for prefix, sampler in pairs { ["dense-"] = "dense", ["harris-"] = "harris-laplace" } do
  for _, descriptor in ipairs(sampling.descriptors) do
    if sampler == "dense" or descriptor ~= "surf" then
      library[prefix .. descriptor] = { kind = "words", sampler = sampler, descriptor = descriptor }
    end
  end
end
local named = tables.merge(library)
for name, request in pairs(pool.by_name) do
  named[name] = tables.merge(request, { kind = "global", weight = 0.15 })
end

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
  return presets.recipe(name, { weight = 0.004 })
end)

presets.fast = {
  extra_frames = 0,
  features = {
    presets.recipe(
      "dense-opponent-sift",
      { name = "coarse-opponent-sift", words = 512, step = 8, cells = { 8 } }
    ),
    "color-correlogram-cross",
    "binary-patterns-cross",
  },
}

presets.standard = {
  extra_frames = 2,
  features = { "dense-opponent-sift", "color-correlogram-cross", "binary-patterns-cross" },
}

presets.full = {
  extra_frames = 6,
  features = {
    "dense-opponent-sift",
    presets.recipe("dense-c-sift", { name = "dense-c-sift-2k", words = 2048, weight = 0.6 }),
    presets.recipe(
      "dense-sift",
      { name = "fine-sift-2k", words = 2048, cells = { 4, 8 }, weight = 0.3 }
    ),
    presets.recipe(
      "harris-opponent-sift",
      { name = "harris-opponent-sift-1k", words = 1024, weight = 0.2 }
    ),
    "global-pool",
    presets.recipe("color-correlogram-cross", { weight = 0.3 }),
    presets.recipe("binary-patterns-cross", { weight = 0.25 }),
  },
}

return presets
