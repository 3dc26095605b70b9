-- Turns texts into rows of a collection's feature: by its own model, or by a user's function.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local texts = {}

---Gives the embedding of a text, as long as a row of the feature.
---@alias moonreel.EmbedText fun(text: string): number[]|moonreel.Matrix
---@alias moonreel.EmbedTexts fun(list: string[]): moonreel.Matrix

---@class moonreel.TextEmbeddingOptions
---@field feature? string Default: the newest that texts can be embedded for.
---@field embed? moonreel.EmbedText In place of the feature's own model; needs `feature`.

texts.OPTIONS = { feature = { "string" }, embed = { "function" } }

---@type table<moonreel.Collection, table<string, moonreel.EmbedText>>
local attached = setmetatable({}, { __mode = "k" })

---Has every search of this open collection embed its text with a function, for one feature.
---@param c moonreel.Collection
---@param feature string
---@param embed? moonreel.EmbedText Nil takes the function away again.
function texts.attach(c, feature, embed)
  options.value("models.attach", "the collection", c, { "table", required = true })
  options.value("models.attach", "the function", embed, { "function" })
  attached[c] = attached[c] or {}
  attached[c][c:feature(feature).name] = embed
end

---@param feature moonreel.Feature
---@param embed moonreel.EmbedText
---@return moonreel.EmbedTexts
local function checked(feature, embed)
  if feature.type ~= "f32" then errors.fail("'%s' is not an embedding", feature.name) end
  return function(list)
    return base.stack(tables.map(list, function(text)
      local usable, row = errors.try(base.matrix, embed(text) or false, "f32")
      if not usable or row:rows() * row:cols() ~= feature.dims or row:first_nonfinite() then
        local problem = "the function that embeds texts for '%s' must return %d finite numbers"
        errors.fail(problem, feature.name, feature.dims)
      end
      return row:reshape(1, feature.dims)
    end))
  end
end

---@param feature moonreel.Feature
---@return moonreel.EmbedTexts
local function by_own_model(feature)
  require("moonreel.models.runtime").require()
  local info = require("moonreel.models.store").of_recipe(feature.recipe)
  if not info.text then
    errors.fail("the model '%s' lacks its text side; add it again", info.name)
  end
  return function(list)
    return require("moonreel.models.network").shared(info):embed_texts(list)
  end
end

---The feature that texts are compared with, and what embeds them; or else what is missing.
---@param c moonreel.Collection
---@param opts moonreel.TextEmbeddingOptions
---@return moonreel.Feature? feature
---@return moonreel.EmbedTexts? embed
---@return string? problem
function texts.find(c, opts)
  if opts.embed and not opts.feature then errors.fail("embed needs the name of its feature") end
  local own, found = attached[c] or {}, nil
  for _, feature in ipairs(opts.feature and { c:feature(opts.feature) } or c:features()) do
    local embed = opts.embed or own[feature.name]
    if embed then return feature, checked(feature, embed) end
    found = feature.recipe.texts and feature or found
  end
  if found then
    local ready, result = errors.try(by_own_model, found)
    return found, ready and result or nil, not ready and result or nil
  elseif opts.feature then
    errors.fail("no model embeds texts for '%s'; give a function as embed", opts.feature)
  end
  local advice = "no text-image model has seen the shots; "
    .. "run: moonreel model add clip && moonreel index %s --model clip"
  return nil, nil, advice:format(c.path)
end

return texts
