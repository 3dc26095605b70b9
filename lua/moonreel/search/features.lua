-- Which features a search by example compares.
local errors = require("moonreel.util.errors")
local example_rows = require("moonreel.index.examples")
local tables = require("moonreel.util.tables")

local KINDS_BY_STRENGTH = { "model", "words", "global", "imported", "audio" }

---@param clips moonreel.Clip[]
---@return boolean
local function has_sound_file(clips)
  local probes = clips[1] and require("moonreel.media").probe(tables.pluck(clips, "file")) or {}
  return tables.invert(tables.pluck(probes, "kind")).audio ~= nil
end

---The named features or, by default, those of the strongest kind that the examples have.
---@param c moonreel.Collection
---@param examples moonreel.Example|moonreel.Example[]
---@param names? string|string[]
---@return moonreel.Feature[]
return function(c, examples, names)
  if #c == 0 then errors.fail("%s has no shots yet", c.path) end
  if type(names) == "string" then return { c:feature(names) } end
  if names and names[1] then
    return tables.map(names, function(name)
      return c:feature(name)
    end)
  end
  local _, resolved = example_rows(c, examples, {})
  local positions = tables.pluck(resolved.shots, "position")
  for _, kind in ipairs(has_sound_file(resolved.clips) and { "audio" } or KINDS_BY_STRENGTH) do
    local usable = tables.filter(c:features(), function(feature)
      return feature.recipe.kind == kind and feature:positions(positions):rows() == #positions
    end)
    if #usable > 0 then return usable end
  end
  error(("%s has no feature that all these examples have"):format(c.path), 0)
end
