-- Audio concepts in a collection: those of a segmenter, and the vector of their scores.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local lexicon = require("moonreel.concepts.lexicon")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local recipes = require("moonreel.index.recipes")
local save = require("moonreel.concepts.save")
local shares = require("moonreel.audio.shares")
local tables = require("moonreel.util.tables")

local concepts = {}

---The segmenter travels as the assets of a feature, so new shots and lexicons need nothing special.
---@param c moonreel.Collection
---@param segmenter moonreel.Segmenter
---@return string[] names
function concepts.add(c, segmenter)
  local names = shares.names(segmenter.nets)
  local recipe = recipes.check { name = "audio-segments", kind = "audio", segmented = true }
  local fingerprint = bundle.fingerprint { recipe, segmenter.nets }
  local used = { name = recipe.name, fingerprint = fingerprint, dims = #names, kernel = "rbf" }
  local made = {
    concepts = tables.map(names, function(name)
      return { name = name, method = "segmenter" }
    end),
    detectors = { kind = "stated", features = { used } },
    features = { [fingerprint] = { recipe = recipe, assets = segmenter.nets } },
  }
  base.interruptible(c.writing, c, function()
    lexicon.provide(c, made)
    save(c, made.concepts, made.detectors)
  end)
  return names
end

---The concepts whose detectors read nothing but sound.
---@param c moonreel.Collection
---@return string[]
local function audio_concepts(c)
  local by_sound = {}
  for _, set in ipairs(c:detector_sets()) do
    by_sound[set.id] = set.features[1]
      and #tables.filter(set.features, recipes.heard) == #set.features
  end
  local found = tables.filter(c:concepts(), function(concept)
    return by_sound[concept.detector_set]
  end)
  return tables.pluck(found, "name")
end

---@param c moonreel.Collection
---@param opts {concepts?: string[], name: string}
---@return moonreel.Feature
function concepts.vector(c, opts)
  local names = opts.concepts or audio_concepts(c)
  if #names == 0 then
    errors.fail(
      "%s has no audio concepts; import a lexicon of sounds, or add a segmenter's",
      c.path
    )
  end
  local scores = base.beside(tables.map(names, function(name)
    return c:concept(name):column():astype("f32")
  end))
  local missing = native.product(odds.absence(scores), base.filled(#names, 1, 1))
  local complete = native.nonzero_rows(native.affine(odds.filled(missing, -1), { 1 }, { 1 }))
  if complete:rows() == 0 then errors.fail("no shot of %s has all these audio concepts", c.path) end
  local items = c:items()
  local ids = tables.map(complete:values(), function(position)
    return items:id(position)
  end)
  return c:import_feature(opts.name, scores:take(complete), { ids = ids, sound = true })
end

return concepts
