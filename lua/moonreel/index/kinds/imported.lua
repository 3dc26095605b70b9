-- Features that were computed elsewhere. There is no encoder, so new shots do not get them.
local options = require("moonreel.util.options")

local RULES = {
  name = { "string" },
  kind = { "string" },
  dims = { "integer", required = true, min = 1 },
  kernel = { "string", default = "rbf", choices = { "rbf", "chi2" } },
  sound = { "boolean" },
  source = { "string", required = true }, -- a checksum of the values, so each import is a version
}

---@type moonreel.FeatureKind
return {
  check = function(recipe)
    return options.check("imported feature", recipe, RULES)
  end,
  layout = function(recipe)
    return { dims = recipe.dims, type = "f32", kernel = recipe.kernel }
  end,
}
