-- The built-in features by name, and the presets that choose among them.
local errors = require("moonreel.util.errors")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

local named = {}
for _, descriptor in ipairs(sampling.descriptors) do
  named["dense-" .. descriptor] = { kind = "words", sampler = "dense", descriptor = descriptor }
end

local presets = {}

---The recipe of a built-in feature.
---@param name string
---@return table
function presets.recipe(name)
  return tables.merge(errors.lookup("feature", name, named), { name = name })
end

presets.fast = {
  features = { tables.merge(presets.recipe("dense-sift"), { name = "small-sift", words = 512 }) },
  extra_frames = 0,
}
presets.standard = { features = { presets.recipe("dense-opponent-sift") }, extra_frames = 0 }
presets.full = {
  features = { presets.recipe("dense-sift"), presets.recipe("dense-opponent-sift") },
  extra_frames = 2,
}

return presets
