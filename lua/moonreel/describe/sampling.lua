-- The options of local descriptors, shared by mr.describe and the recipes of visual words.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local sampling = {}

sampling.descriptors = { "sift", "opponent-sift", "c-sift", "rg-sift", "rgb-sift", "surf" }

---@type table<string, moonreel.OptionRule>
sampling.descriptor_rules = {
  descriptor = { "string", default = "sift", choices = sampling.descriptors },
  contrast = { "number", default = 0.05, min = 0.001, max = 255 },
}

---@type table<string, table<string, moonreel.OptionRule>>
sampling.sampler_rules = {
  dense = {
    step = { "integer", default = 6, min = 1, max = 1024 },
    cells = { "table", default = { 6, 12 } },
    smoothing = { "number", default = 0.1, min = 0, max = 0.25 },
  },
  ["harris-laplace"] = {
    limit = { "integer", default = 1000, min = 1, max = 100000 },
    threshold = { "number", default = 0.5, min = 0.001, max = 255 },
    oriented = { "boolean", default = false },
  },
}

local MOST_SCALES, CELL = 8, { "integer", min = 2, max = 64, required = true }

---Checks a sampler's options, and returns them with every default filled in.
---@param where string
---@param sampler string
---@param given table?
---@param more? table<string, moonreel.OptionRule> Rules for the caller's own options.
---@return table
function sampling.check(where, sampler, given, more)
  local rules = tables.merge(
    sampling.descriptor_rules,
    errors.lookup("sampler", sampler, sampling.sampler_rules),
    more
  )
  local checked = options.check(where, given, rules)
  checked.sampler = sampler
  if checked.descriptor == "surf" and sampler ~= "dense" then
    errors.fail("%s: surf is only sampled densely", where)
  end
  if checked.cells then
    checked.cells = tables.map(checked.cells, function(size)
      return options.value(where, "each of cells", size, CELL)
    end)
    if #checked.cells < 1 or #checked.cells > MOST_SCALES then
      errors.fail("%s: cells must list 1 to %d sizes, such as { 6, 12 }", where, MOST_SCALES)
    end
  end
  return checked
end

return sampling
