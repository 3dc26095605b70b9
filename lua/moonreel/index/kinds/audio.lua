-- Features of the kind "audio", which are computed from the sound of each shot.
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local audio = {}

local RULES = tables.merge(require("moonreel.index.kinds.common"), {
  windows = { "integer", default = 0, min = 0, max = 11 },
  segmented = { "boolean" }, -- its assets are a segmenter, and its columns that one's concepts
})

---@param recipe table
---@return table
function audio.check(recipe)
  local checked = options.check(("feature '%s'"):format(recipe.name), recipe, RULES)
  -- Options about pictures must not make another version of it.
  return tables.merge(checked, { size = 352, extra_frames = 0 })
end

---@param recipe table
---@param assets? table
---@return { dims: integer, type: string, kernel: string }
function audio.layout(recipe, assets)
  local dims = require("moonreel.native.audio").WINDOW_DIMS * (recipe.windows == 0 and 2 or 1)
  if recipe.segmented then dims = #require("moonreel.audio.shares").names(assets) end
  return { dims = dims, type = "f32", kernel = "rbf" }
end

---@param recipe table
---@param assets any
---@return moonreel.SoundListener
function audio.listener(recipe, assets)
  if recipe.segmented then return require("moonreel.audio.shares").listener(assets) end
  return require("moonreel.audio.spans")(recipe.windows)
end

return audio
