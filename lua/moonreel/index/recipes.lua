-- Recipes: plain tables that say how a feature is computed. Each kind has a file in kinds/.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.Recipe
---@field name string
---@field kind string
---@field size? integer The long side of frames, in pixels (default 352).
---@field extra_frames? integer Frames besides the key frame, up to 10 (default 0).
---@field descriptor? string For visual words and global features.

---@class moonreel.FeatureKind
---@field check fun(recipe: table): table Fills in every default.
---@field sample_frames? integer How many frames `learn` wants.
---@field frames_per_thread? integer How many its encoder wants at once, if more than usual.
---@field learn? fun(recipes: table[], images: moonreel.Image[]): any[] The assets of each recipe.
---@field layout fun(recipe: table, assets: any): {dims: integer, type: string, kernel: string}
---@field encoder? fun(features: {recipe: table, assets: any}[]): fun(images: moonreel.Image[]): moonreel.Matrix[]
---@field listener? fun(recipe: table, assets: any): moonreel.SoundListener In place of `encoder`, for sound.

local recipes = {}

---@type table<string, moonreel.FeatureKind>
recipes.kinds = tables.lazy({
  words = "moonreel.index.kinds.words",
  global = "moonreel.index.kinds.global",
  audio = "moonreel.index.kinds.audio",
  model = "moonreel.index.kinds.model",
  imported = "moonreel.index.kinds.imported",
}, "kind of feature")

local COMMON = {
  name = { "string", required = true },
  kind = { "string", required = true },
  size = { "integer", default = 352, min = 16, max = 4096 },
  extra_frames = { "integer", default = 0, min = 0, max = 10 },
}

---A recipe, or the name of a built-in one, with every default filled in.
---@param given moonreel.Recipe|string
---@param defaults? table
---@return moonreel.Recipe
function recipes.check(given, defaults)
  options.value("index", "a feature", given, { "table|string", required = true })
  local model = type(given) == "string" and given:match("^model:(.*)")
  if model then given = require("moonreel.index.kinds.model").recipe(model) end
  if type(given) == "string" then given = require("moonreel.index.presets").recipe(given) end
  local own, common = tables.merge(defaults, given --[[@as table]]), {}
  for field, rule in pairs(COMMON) do
    common[field] = options.value("recipe", field, own[field], rule)
  end
  if not common.name:find("^[%w_][%w_.+:/@-]*$") then
    errors.fail("recipe: name '%s' should have only letters, digits, '_', '.' and '-'", common.name)
  end
  own.size, own.extra_frames = nil, nil
  return tables.merge(common, recipes.kinds[common.kind].check(own))
end

---Splits items into lists that agree in some fields of their recipes, in order of appearance.
---@generic T
---@param items T[] Each has a `recipe`.
---@param ... string
---@return T[][]
function recipes.group(items, ...)
  local groups, by_key = {}, {}
  for _, item in ipairs(items) do
    local key = table.concat(
      tables.map({ ... }, function(field)
        return item.recipe[field]
      end),
      " "
    )
    if not by_key[key] then
      by_key[key] = {}
      groups[#groups + 1] = by_key[key]
    end
    table.insert(by_key[key], item)
  end
  return groups
end

---Whether this feature is computed from sound.
---@param feature {recipe: moonreel.Recipe}
---@return boolean
function recipes.heard(feature)
  return recipes.kinds[feature.recipe.kind].listener ~= nil
end

---Whether this feature is computed from pictures.
---@param feature moonreel.Feature
---@return boolean
function recipes.seen(feature)
  return recipes.kinds[feature.recipe.kind].encoder ~= nil
end

---Whether `index` can compute this feature from a video.
---@param feature moonreel.Feature
---@return boolean
function recipes.computable(feature)
  return recipes.seen(feature) or recipes.heard(feature)
end

---@param feature moonreel.Feature One that is computed from sound.
---@return moonreel.SoundListener
function recipes.listener(feature)
  return recipes.kinds[feature.recipe.kind].listener(feature.recipe, feature:assets())
end

---A function from images to one matrix for each of these features, which are of one kind.
---@param features moonreel.Feature[]
---@return fun(images: moonreel.Image[]): moonreel.Matrix[]
function recipes.encoder(features)
  local first = features[1]
  local make = recipes.kinds[first.recipe.kind].encoder
    or error(("the feature '%s' cannot be computed from pictures"):format(first.name), 0)
  return make(tables.map(features, function(feature)
    return { recipe = feature.recipe, assets = feature:assets() }
  end))
end

return recipes
