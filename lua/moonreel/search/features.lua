-- Which features a search by example compares.
local errors = require("moonreel.util.errors")
local example_rows = require("moonreel.index.examples")
local tables = require("moonreel.util.tables")

local features = {}

local KINDS_BY_STRENGTH = { "model", "words", "global", "imported", "audio" }

---@param clips moonreel.Clip[]
---@return boolean
local function has_sound_file(clips)
  local probes = clips[1] and require("moonreel.media").probe(tables.pluck(clips, "file")) or {}
  return tables.invert(tables.pluck(probes, "kind"))["audio"] ~= nil
end

---The named features or, by default, those of the strongest kind that the examples have.
---@param c moonreel.Collection
---@param examples moonreel.Example|moonreel.Example[]
---@param names? string|string[]
---@return moonreel.Feature[]?
---@return string? problem
function features.find(c, examples, names)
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
  local problem =
    "%s has no feature that all these examples have; compute some with: moonreel index"
  return nil, problem:format(c.path)
end

---As `find`, but having none is an error.
---@param c moonreel.Collection
---@param examples moonreel.Example|moonreel.Example[]
---@param names? string|string[]
---@return moonreel.Feature[]
function features.needed(c, examples, names)
  local found, problem = features.find(c, examples, names)
  return found or error(problem, 0)
end

---Whether a topic's examples can be searched by, or else why not.
---@param c moonreel.Collection
---@param topic {examples: moonreel.Example[]}
---@param params? {feature?: string|string[]}
---@return boolean
---@return string? problem
function features.can_answer(c, topic, params)
  if #topic.examples == 0 then return false, "none were given; add --like SHOT or --like FILE" end
  if params and params.feature then return true end
  local found, problem = features.find(c, topic.examples)
  return found ~= nil, problem
end

return features
