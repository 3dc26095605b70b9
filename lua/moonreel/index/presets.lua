-- The built-in features by name, and the presets that choose among them. doc/features.md has the
-- measurements behind the choice.
local errors = require("moonreel.util.errors")
local pool = require("moonreel.describe.pool")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

local named = {}
for _, descriptor in ipairs(sampling.descriptors) do
  named["dense-" .. descriptor] = { kind = "words", sampler = "dense", descriptor = descriptor }
  if descriptor ~= "surf" then
    named["harris-" .. descriptor] =
      { kind = "words", sampler = "harris-laplace", descriptor = descriptor }
  end
end
for name, request in pairs(pool.by_name) do
  named[name] = tables.merge(request, { kind = "global", weight = 0.02 })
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
presets.standard = { features = { "dense-opponent-sift" }, extra_frames = 0 }
presets.full = {
  features = tables.extend({ "dense-sift", "dense-opponent-sift" }, pool.names),
  extra_frames = 2,
}

return presets
