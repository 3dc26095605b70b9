-- A lexicon: detectors and the definitions of their features, codebooks included, in one file.
local Shots = require("moonreel.concepts.shots")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local features = require("moonreel.index.features")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local recipes = require("moonreel.index.recipes")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

---@class moonreel.Lexicon
---@field concepts moonreel.ConceptReport[]
---@field detectors table As `runs.data` returns them.
---@field features table<string, moonreel.FeatureDefinition> By fingerprint.

---@class moonreel.LexiconOptions
---@field concepts? string[] Default: all.

---@class moonreel.ImportLexiconOptions
---@field prefix? string Goes before each concept's name.
---@field replace? boolean Allows names that are already taken.

local lexicon = {}

local FILE_KIND = "lexicon"

---@param c moonreel.Collection
---@param wanted? string[]
---@return table[]
local function chosen_concepts(c, wanted)
  local all = c:concepts()
  if not wanted then return all end
  local index_of = tables.invert(tables.pluck(all, "name"))
  for _, name in ipairs(wanted) do
    errors.lookup("concept", name, index_of)
  end
  wanted = tables.invert(wanted)
  return tables.filter(all, function(concept)
    return wanted[concept.name]
  end)
end

---@param c moonreel.Collection
---@param wanted? string[]
---@return moonreel.Lexicon
local function gather(c, wanted)
  local stored, concepts = chosen_concepts(c, wanted), {}
  local detectors = { kind = "joined", children = {}, slots = {} }
  for _, set in ipairs(c:detector_sets()) do
    local model, own =
      set:model(), tables.filter(stored, function(concept)
        return concept.detector_set == set.id
      end)
    if model and #own > 0 then
      table.insert(detectors.children, model)
      table.insert(detectors.slots, tables.pluck(own, "slot"))
      tables.extend(concepts, own)
    elseif #own > 0 then
      log.warn("'%s' has scores but no detector, and is left out", own[1].name)
    end
  end
  if #concepts == 0 then errors.fail("%s has no detectors; train some with learn", c.path) end
  local definitions = {}
  for fingerprint, used in pairs(runs.features(detectors)) do
    definitions[fingerprint] = features.definition(Shots.feature(c, used))
  end
  return { concepts = concepts, detectors = detectors, features = definitions }
end

---@param c moonreel.Collection
---@param path string
---@param opts? moonreel.LexiconOptions
function lexicon.export(c, path, opts)
  options.expect("export_lexicon", "the path", path, "path")
  local wanted = options.check("export_lexicon", opts, { concepts = { "table" } }).concepts
  bundle.save(path, FILE_KIND, c.db:reading(gather, c, wanted))
end

---@param path string
---@return moonreel.Lexicon
function lexicon.load(path)
  local loaded = bundle.load(path, FILE_KIND)
  local usable, problem = errors.try(function()
    assert(#tables.pluck(loaded.concepts, "name") > 0, "it names no concept")
    runs.from_data(loaded.detectors)
    for fingerprint in pairs(runs.features(loaded.detectors)) do
      recipes.check(loaded.features[fingerprint].recipe)
    end
  end)
  if not usable then
    errors.fail("%s: not a lexicon that this moonreel can use (%s)", path, problem)
  end
  return loaded
end

---A feature that was imported cannot be computed, so the collection's own of that name stands in.
---@param c moonreel.Collection
---@param recipe table
---@return string fingerprint
local function stand_in(c, recipe)
  for _, feature in ipairs(c:features()) do
    if feature.name == recipe.name and feature.dims == recipe.dims then
      log.note(
        "taking the feature '%s' to be the one that the detectors were trained on",
        recipe.name
      )
      return feature.fingerprint
    end
  end
  local problem =
    "the detectors need an imported feature '%s' of %d columns; import it into %s first"
  error(problem:format(recipe.name, recipe.dims, c.path), 0)
end

---@param node table
---@param fingerprints table<string, string>
local function rename_features(node, fingerprints)
  for _, used in ipairs(node.features or {}) do
    used.fingerprint = fingerprints[used.fingerprint] or used.fingerprint
  end
  for _, child in ipairs(node.children or {}) do
    rename_features(child, fingerprints)
  end
end

---Computes the lexicon's features that the collection lacks. They serve its detectors alone.
---@param c moonreel.Collection
---@param loaded moonreel.Lexicon
function lexicon.provide(c, loaded)
  local present, stand_ins = tables.invert(tables.pluck(c:feature_versions(), "fingerprint")), {}
  local missing = tables.filter(tables.keys(loaded.features), function(fingerprint)
    local recipe = loaded.features[fingerprint].recipe
    local imported = not present[fingerprint] and recipe.kind == "imported"
    stand_ins[fingerprint] = imported and stand_in(c, recipe) or nil
    return not present[fingerprint] and not imported
  end)
  rename_features(loaded.detectors, stand_ins)
  local unfinished = [[SELECT 1 FROM videos JOIN features ON encoded_to < features.id
    WHERE state = 'indexed' AND fingerprint = ?]]
  local needed = tables.filter(tables.keys(loaded.features), function(fingerprint)
    return loaded.features[fingerprint].recipe.kind ~= "imported"
      and (not present[fingerprint] or c.db:value(unfinished, fingerprint))
  end)
  if #needed == 0 then return end
  log.note("computing %s for the detectors", format.count(#needed, "feature"))
  c:writing(function()
    for _, fingerprint in ipairs(missing) do
      features.add(c, loaded.features[fingerprint], true)
    end
    c:index(nil, { features = {} })
  end)
end

local IMPORT_OPTIONS = { prefix = { "string", default = "" }, replace = { "boolean" } }

---@param c moonreel.Collection
---@param path string
---@param opts? moonreel.ImportLexiconOptions
---@return string[] names
function lexicon.import(c, path, opts)
  options.expect("import_lexicon", "the path", path, "path")
  local checked, loaded = options.check("import_lexicon", opts, IMPORT_OPTIONS), lexicon.load(path)
  local taken = tables.invert(tables.pluck(c:concepts(), "name"))
  local concepts = tables.map(loaded.concepts, function(concept)
    local name = checked.prefix .. concept.name
    if taken[name] and not checked.replace then
      errors.fail("%s already has a concept '%s'; give a prefix, or say replace", c.path, name)
    end
    -- What was measured on the other collection says nothing about this one.
    return {
      name = name,
      method = concept.method,
      positives = concept.positives,
      negatives = concept.negatives,
    }
  end)
  base.interruptible(c.writing, c, function()
    lexicon.provide(c, loaded)
    require("moonreel.concepts.save")(c, concepts, runs.route_for(loaded.detectors, #c))
  end)
  return tables.pluck(concepts, "name")
end

return lexicon
