-- Features of the kind "global": one global descriptor in one layout.
local native = require("moonreel.native.describe")
local options = require("moonreel.util.options")
local pool = require("moonreel.describe.pool")
local tables = require("moonreel.util.tables")

local global = {}

local RULES = tables.merge(require("moonreel.index.kinds.common"), pool.rules)

local STORAGE = {
  histogram = { type = "root8", kernel = "chi2" },
  probabilities = { type = "f32", kernel = "chi2" },
  measurements = { type = "f32", kernel = "rbf" },
}

---@param recipe table
---@return table
function global.check(recipe)
  return options.check(("feature '%s'"):format(recipe.name), recipe, RULES)
end

---@param recipe table
---@return { dims: integer, type: string, kernel: string }
function global.layout(recipe)
  local dims, kind = native.global_shape(recipe)
  return tables.merge(STORAGE[kind], { dims = dims })
end

---@param features { recipe: table }[]
---@return fun(images: moonreel.Image[]): moonreel.Matrix[]
function global.encoder(features)
  local recipes = tables.pluck(features, "recipe")
  local types = tables.pluck(tables.map(recipes, global.layout), "type")
  return function(images)
    return tables.map(native.global_descriptors(images, recipes), function(values, index)
      return values:astype(types[index])
    end)
  end
end

return global
