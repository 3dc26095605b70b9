-- Phase 2 of indexing: decides which features the collection needs, and learns their codebooks.
local bundle = require("moonreel.util.bundle")
local detectors = require("moonreel.collection.detectors")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local recipes = require("moonreel.index.recipes")
local sample = require("moonreel.index.sample")
local tables = require("moonreel.util.tables")

---What it takes to compute a feature anywhere.
---@class moonreel.FeatureDefinition
---@field recipe moonreel.Recipe
---@field assets? any
---@field sampled_seconds? number

local features = {}

local DEFAULT_PRESET, OUTGROWN_FACTOR = "standard", 10

---Adds a feature, unless the collection has that very version. The next encoding computes it for
---every video; until then an older version keeps the name.
---@param c moonreel.Collection
---@param definition moonreel.FeatureDefinition
---@param retired? boolean It only serves detectors, and does not take its name.
---@return integer id
function features.add(c, definition, retired)
  local recipe, assets = definition.recipe, definition.assets
  local fingerprint = bundle.fingerprint { recipe, assets }
  local layout = recipes.kinds[recipe.kind].layout(recipe, assets)
  return c:change(function()
    local known = c.db:value("SELECT id FROM features WHERE fingerprint = ?", fingerprint)
    if known and not retired then
      c.db:run("UPDATE features SET retired = (id != ?) WHERE name = ?", known, recipe.name)
    end
    return known
      or c.db:run(
        [[INSERT INTO features (name, fingerprint, recipe, dims, type, kernel, assets_file,
          sampled_seconds, retired) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)]],
        recipe.name,
        fingerprint,
        bundle.pack(recipe),
        layout.dims,
        layout.type,
        layout.kernel,
        assets and c.storage:add_bundle(recipe.name, assets),
        definition.sampled_seconds,
        retired or false
      )
  end)
end

---@param feature moonreel.Feature
---@return moonreel.FeatureDefinition
function features.definition(feature)
  local seconds = feature.record.sampled_seconds
  return { recipe = feature.recipe, assets = feature:assets(), sampled_seconds = seconds }
end

---The recipes that these options ask for; a later one replaces an earlier of the same name.
---A bare name in `features` never changes a feature that the preset or the collection has.
---@param opts moonreel.IndexOptions
---@param present? moonreel.Feature[]
---@return moonreel.Recipe[]
function features.requested(opts, present)
  local wanted, place = {}, {}
  local presets = require("moonreel.index.presets")
  local function want(given, defaults, existing)
    for _, member in ipairs(presets.groups[given] or { given }) do
      local recipe =
        recipes.check(member, tables.merge(defaults, { extra_frames = opts.extra_frames }))
      local kept = existing and (wanted[place[recipe.name]] or existing[recipe.name])
      if kept and kept.kind == recipe.kind and kept.descriptor == recipe.descriptor then
        recipe =
          tables.merge(kept, { extra_frames = kept.kind ~= "audio" and opts.extra_frames or nil })
      end
      place[recipe.name] = place[recipe.name] or #wanted + 1
      wanted[place[recipe.name]] = recipe
    end
  end
  local preset = presets[opts.preset] or {}
  for _, recipe in ipairs(preset.features or {}) do
    want(recipe, { extra_frames = preset.extra_frames })
  end
  local existing = {}
  for _, feature in ipairs(present or {}) do
    existing[feature.name] = feature.recipe
  end
  for _, recipe in ipairs(opts.features or {}) do
    local built_in = type(recipe) == "string" and not recipe:find("^model:")
    want(recipe, nil, built_in and existing or nil)
  end
  local models = opts.model
  if type(models) ~= "table" then models = { models } end
  for _, name in ipairs(models) do
    want("model:" .. tostring(name))
  end
  return wanted
end

---@param c moonreel.Collection
---@return table<string, moonreel.Feature>
local function newest_by_name(c)
  local newest = {}
  for _, feature in ipairs(c:feature_versions()) do
    if not feature.retired then newest[feature.name] = feature end
  end
  return newest
end

---@param a table
---@param b table
---@return boolean
local function same_codebook(a, b)
  local ignored = { extra_frames = 0, weight = 0 }
  return bundle.pack(tables.merge(a, ignored)) == bundle.pack(tables.merge(b, ignored))
end

---The definitions to add. Those that still lack their assets have `unlearnt`.
---@param c moonreel.Collection
---@param wanted moonreel.Recipe[]
---@param opts moonreel.IndexOptions
---@return table[]
local function missing_definitions(c, wanted, opts)
  local newest, shared, missing = newest_by_name(c), {}, {}
  for _, definition in ipairs(opts.codebooks and bundle.load(opts.codebooks, "codebooks") or {}) do
    shared[definition.recipe.name] = definition
    wanted[#wanted + 1] = recipes.check(definition.recipe)
  end
  for _, feature in ipairs(opts.relearn and c:features() or {}) do
    if feature.record.assets_file and recipes.seen(feature) then
      wanted[#wanted + 1] = newest[feature.name].recipe
    end
  end
  local seen = {}
  for _, recipe in ipairs(wanted) do
    local present, learns = newest[recipe.name], recipes.kinds[recipe.kind].learn ~= nil
    local donor = shared[recipe.name]
      or present and not opts.relearn and features.definition(present)
    local definition = { recipe = recipe, unlearnt = learns }
    if donor and same_codebook(donor.recipe, recipe) then
      definition = tables.merge(donor, { recipe = recipe })
    end
    local unchanged = present
      and present.fingerprint == bundle.fingerprint { recipe, definition.assets }
    if not seen[recipe.name] and not unchanged then missing[#missing + 1] = definition end
    seen[recipe.name] = true
  end
  return missing
end

---@param c moonreel.Collection
---@param group table[] Definitions of one kind and size, which gain their assets.
local function learn(c, group)
  local recipe = group[1].recipe
  local kind = recipes.kinds[recipe.kind]
  local images = sample.frames(c, kind.sample_frames or 0, recipe.size)
  if #images == 0 then return end
  log.note("learning %s from %s", format.count(#group, "codebook"), format.count(#images, "frame"))
  for index, assets in ipairs(kind.learn(tables.pluck(group, "recipe"), images)) do
    group[index].assets, group[index].unlearnt = assets, false
    group[index].sampled_seconds = sample.footage(c)
  end
end

---Recipes wait in the catalogue for pictures to learn from or sound to hear, and over an interruption.
---@param c moonreel.Collection
---@param waiting moonreel.Recipe[]
local function keep_waiting(c, waiting)
  c.db:run("INSERT OR REPLACE INTO settings VALUES ('waiting recipes', ?)", bundle.pack(waiting))
end

---Has the next `index` learn and add this feature.
---@param c moonreel.Collection
---@param recipe moonreel.Recipe
function features.wait_for(c, recipe)
  keep_waiting(c, tables.extend(bundle.unpack(c:setting("waiting recipes")), { recipe }))
end

---Sound costs little beside the larger presets, and is all there is to describe in a sound file.
---@param c moonreel.Collection
---@param opts moonreel.IndexOptions
---@return boolean
local function wants_sound(c, opts)
  if newest_by_name(c).audio then return false end
  if opts.preset and opts.preset ~= "fast" then return true end
  return not opts.features and c.db:value("SELECT 1 FROM videos WHERE kind = 'audio'") ~= nil
end

---@param c moonreel.Collection
---@param opts moonreel.IndexOptions
function features.prepare(c, opts)
  local stored = c:setting("waiting recipes")
  local unspecified = not (opts.preset or opts.features or opts.codebooks)
  if unspecified and not stored then opts = tables.merge(opts, { preset = DEFAULT_PRESET }) end
  local wanted = features.requested(opts, c:features())
  if unspecified and opts.extra_frames then
    for _, feature in ipairs(c:features()) do
      if recipes.seen(feature) then
        wanted[#wanted + 1] = tables.merge(feature.recipe, { extra_frames = opts.extra_frames })
      end
    end
  end
  tables.extend(wanted, stored and bundle.unpack(stored) or {})
  if wants_sound(c, opts) then wanted[#wanted + 1] = recipes.check("audio") end
  local missing = missing_definitions(c, wanted, opts)
  local silent = not c.db:value("SELECT 1 FROM videos WHERE has_audio")
  local unheard = silent and tables.filter(missing, recipes.heard) or {}
  if #missing == #unheard and stored == bundle.pack(tables.pluck(missing, "recipe")) then return end
  keep_waiting(c, tables.pluck(missing, "recipe"))
  local unlearnt = tables.filter(missing, function(definition)
    return definition.unlearnt
  end)
  for _, group in ipairs(recipes.group(unlearnt, "kind", "size")) do
    learn(c, group)
  end
  c:change(function()
    local waiting = {}
    for _, definition in ipairs(missing) do
      if definition.unlearnt or silent and recipes.heard(definition) then
        waiting[#waiting + 1] = definition.recipe
      else
        features.add(c, definition)
      end
    end
    keep_waiting(c, waiting)
  end)
end

---Once every video has a feature's new version, that version takes over the name.
---@param c moonreel.Collection
function features.settle(c)
  local replaced = [[NOT retired AND EXISTS (SELECT 1 FROM features AS newer
    WHERE newer.name = features.name AND newer.id > features.id AND NOT newer.retired
    AND newer.id <= (SELECT ifnull(min(encoded_to), newer.id) FROM videos
      WHERE state = 'indexed' AND pictures != 'none'))]]
  if not c.db:value("SELECT 1 FROM features WHERE " .. replaced) then return end
  c:change(function()
    c.db:run("UPDATE features SET retired = 1 WHERE " .. replaced)
    detectors.drop_unused(c)
  end)
  if c.db:value("SELECT 1 FROM features WHERE retired") then
    log.note(
      "detectors keep using the features that they were trained on until you run learn again"
    )
  end
end

---@param c moonreel.Collection
function features.note_if_outgrown(c)
  local footage = sample.footage(c)
  for _, feature in pairs(newest_by_name(c)) do
    local growth = footage / (feature.record.sampled_seconds or math.huge)
    if growth >= OUTGROWN_FACTOR then
      local advice = "the collection is %.0f times the size that its codebooks were learnt from; "
      return log.note(advice .. "relearn them with: moonreel index %s --relearn", growth, c.path)
    end
  end
end

---Saves the codebooks, for `index --codebooks` on another collection.
---@param c moonreel.Collection
---@param path string
function features.export_codebooks(c, path)
  options.expect("export_codebooks", "the path", path, "path")
  local learnt = tables.filter(c:features(), function(feature)
    return feature.record.assets_file
  end)
  if #learnt == 0 then errors.fail("%s has no codebooks", c.path) end
  bundle.save(path, "codebooks", tables.map(learnt, features.definition))
end

return features
