-- Makes concepts from pretrained models: zero-shot detectors from names, and a classifier's classes.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local learn = require("moonreel.native.learn")
local library = require("moonreel.concepts.features").library
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local save = require("moonreel.concepts.save")
local tables = require("moonreel.util.tables")
local texts = require("moonreel.models.texts")

local pretrained = {}

---@class moonreel.ZeroShotOptions: moonreel.TextEmbeddingOptions
---@field prompts? string[] Sentences with `{}` for the name; their embeddings are averaged.
---@field exclusive? boolean A shot shows just one of the concepts, so they compete.
---@field scale? number Turns cosines into logits (default 100, which is CLIP's).
---@field prefix? string Put before each concept's name.
---@field replace? boolean Allows the names of concepts that were made in another way.

local OPTIONS = tables.merge(texts.OPTIONS, {
  prompts = { "table", default = { "a photo of {}.", "a photo of a {}.", "a video of {}." } },
  exclusive = { "boolean" },
  scale = { "number", default = 100, min = 1e-3, max = 1e4 },
  prefix = { "string", default = "" },
  replace = { "boolean" },
})

-- What a concept competes with, unless it competes with the others.
local BACKGROUND = { "something", "a place", "an object" }
local ZERO_SHOT, MOST_NAMES = "zero-shot", 20000

---@param c moonreel.Collection
---@param names string[]
---@param opts table
---@return table[] concepts
local function check_names(c, names, opts)
  options.value("zero_shot", "the names", names, { "table", required = true })
  local fewest, method_of, seen = opts.exclusive and 2 or 1, {}, {}
  if #names < fewest or #names > MOST_NAMES then
    errors.fail("zero_shot: give from %d to %d names, not %d", fewest, MOST_NAMES, #names)
  end
  for _, concept in ipairs(opts.replace and {} or c:concepts()) do
    method_of[concept.name] = concept.method or "imported"
  end
  return tables.map(names, function(given)
    local name = opts.prefix .. options.value("zero_shot", "a name", given, { "string" })
    if seen[name] or not given:find("%S") or not utf8.len(name) then
      errors.fail("zero_shot: the name '%s' is empty, given twice or not UTF-8", given)
    elseif (method_of[name] or ZERO_SHOT) ~= ZERO_SHOT then
      errors.fail("%s already has a concept '%s'; give a prefix, or say replace", c.path, name)
    end
    seen[name] = true
    return { name = name, method = ZERO_SHOT }
  end)
end

---"walking_dog" and "LivingRoom" become "walking dog" and "Living Room".
---@param name string
---@return string
local function as_words(name)
  return (name:gsub("_", " "):gsub("(%l%l)(%u%l)", "%1 %2"))
end

---@param names string[]
---@param embed moonreel.EmbedTexts
---@param opts table
---@return moonreel.Matrix rows Of length `scale`.
local function embed_names(names, embed, opts)
  local unit, prompts = require("moonreel.native.models").unit, opts.prompts
  for index = 1, math.max(#prompts, 1) do
    if type(prompts[index]) ~= "string" or not prompts[index]:find("{}", 1, true) then
      errors.fail("zero_shot: each prompt is a text with {} where the name goes")
    end
  end
  local progress <close> = log.progress("embedding names", "text")
  local by_prompt = tables.map(prompts, function(prompt, index)
    progress:update((index - 1) / #prompts, (index - 1) * #names)
    return unit(embed(tables.map(names, function(name)
      return (prompt:gsub("{}", { ["{}"] = as_words(name) }))
    end)))
  end)
  return learn.blend({ unit(learn.merge(by_prompt, "mean")) }, { opts.scale })
end

---Adds a detector for each name, from a text-image model and no labels, and scores every shot.
---@param c moonreel.Collection
---@param names string[]
---@param opts? moonreel.ZeroShotOptions
---@return string[] concepts
function pretrained.zero_shot(c, names, opts)
  options.expect("zero_shot", "the collection", c, "Collection")
  local checked = options.check("zero_shot", opts, OPTIONS)
  return base.interruptible(c.writing, c, function()
    local concepts, feature, embed, problem = check_names(c, names, checked), texts.find(c, checked)
    if not (feature and embed) then error(problem, 0) end
    local all = tables.extend(tables.extend({}, names), checked.exclusive and {} or BACKGROUND)
    save(c, concepts, {
      kind = "pretrained",
      features = library { feature },
      classes = tables.keys(concepts),
      texts = embed_names(all, embed, checked),
      first_rival = checked.exclusive and 1 or #names + 1,
    })
    return tables.pluck(concepts, "name")
  end)
end

---Gives each class of a classifier a concept, once, unless its name is taken.
---@param c moonreel.Collection
---@param feature moonreel.Feature
function pretrained.classes(c, feature)
  local taken = {}
  for _, concept in ipairs(c:concepts()) do
    if concept.version == feature.fingerprint then return end
    taken[concept.name] = concept.method ~= feature.name
  end
  local info, classes, concepts = require("moonreel.models.store").of_recipe(feature.recipe), {}, {}
  for class, name in ipairs(info.classes) do
    if not taken[name] then
      classes[#classes + 1] = class
      concepts[#classes] = { name = name, method = feature.name, version = feature.fingerprint }
    end
  end
  if #classes == 0 then return end
  save(c, concepts, {
    kind = "pretrained",
    features = library { feature },
    classes = classes,
    first_rival = info.exclusive and 1 or nil,
  })
  local kept = #classes < info.dims and ("; %d names were taken"):format(info.dims - #classes) or ""
  log.note("added %s from %s%s", format.count(#classes, "concept"), feature.name, kept)
end

return pretrained
