-- The fields that a recipe of any kind may have.
---@type table<string, moonreel.OptionRule>
return {
  name = { "string", required = true },
  kind = { "string", required = true },
  size = { "integer" },
  extra_frames = { "integer" },
  weight = { "number", min = 0, max = 1e6 },
}
