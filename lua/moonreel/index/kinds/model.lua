-- Features of the kind "model": a pretrained network's embedding, or a classifier's logits. The
-- recipe holds the model's digest, so other weights never mix with stored rows.
local options = require("moonreel.util.options")
local store = require("moonreel.models.store")
local tables = require("moonreel.util.tables")

local model = {}

local RULES = tables.merge(require("moonreel.index.kinds.common"), {
  model = { "string", required = true },
  digest = { "string" },
  dims = { "integer", min = 1 },
  texts = { "boolean" },
  classifier = { "boolean" },
})

-- Frames are limited by their long side. This leaves even a cinema frame enough on its short side.
local WIDEST_SHAPE = 2.5

-- Below this, common sizes would be scaled twice for no gain.
local SMALLEST_SIZE = 640

-- Threads wait for each other at the end of a call, so each should have several batches to do.
model.frames_per_thread = 16

---The recipe that `index --model NAME` adds.
---@param name string
---@return moonreel.Recipe
function model.recipe(name)
  local info = store.find(name)
  local how = info.preprocessing
  local side = how.short_side or math.max(how.scaled_width, how.scaled_height)
  local size = math.min(math.max(math.ceil(side * WIDEST_SHAPE), SMALLEST_SIZE), 4096)
  return { name = info.name, kind = "model", model = info.name, size = size }
end

---@param recipe table
---@return table
function model.check(recipe)
  local checked = options.check(("feature '%s'"):format(recipe.name), recipe, RULES)
  if checked.digest and checked.dims then return checked end
  require("moonreel.models.runtime").require()
  local info = store.find(checked.model)
  return tables.merge(checked, {
    model = info.name,
    digest = info.digest,
    dims = info.dims,
    texts = info.text ~= nil,
    classifier = info.classes ~= nil,
  })
end

---@param recipe table
---@return { dims: integer, type: string, kernel: string }
function model.layout(recipe)
  return { dims = recipe.dims, type = "f32", kernel = "rbf" }
end

---@param features { recipe: table }[]
---@return fun(images: moonreel.Image[]): moonreel.Matrix[]
function model.encoder(features)
  local networks = tables.map(features, function(feature)
    return require("moonreel.models.network").shared(store.of_recipe(feature.recipe))
  end)
  return function(images)
    return tables.map(networks, function(network)
      return network:embed_images(images)
    end)
  end
end

return model
