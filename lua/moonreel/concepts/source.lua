-- Detectors from elsewhere: a lexicon file, or a folder with a subfolder of examples for each label.
local Shots = require("moonreel.concepts.shots")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local lexicon = require("moonreel.concepts.lexicon")
local open = require("moonreel.open")
local options = require("moonreel.util.options")
local recipes = require("moonreel.index.recipes")
local runs = require("moonreel.concepts.runs")
local tables = require("moonreel.util.tables")

local OPTIONS =
  { folder = { "string", required = true }, run = { "string|table", default = "svm" } }

---@param examples moonreel.Collection
---@param folder string
---@return moonreel.LabelRow[]
local function labels_by_subfolder(examples, folder)
  local rows, prefix = {}, files.must(folder, base.realpath(folder)) .. "/"
  for _, video in ipairs(examples:videos()) do
    local label = video.path:sub(1, #prefix) == prefix
      and video.path:match("^([^/]+)/", #prefix + 1)
    rows[#rows + 1] = label and { file = video.path, label = label } or nil
  end
  if #tables.keys(tables.invert(tables.pluck(rows, "label"))) < 2 then
    errors.fail("%s needs two or more subfolders of examples, each named after its label", folder)
  end
  return rows
end

---Describes the examples with the collection's own codebooks, so its shots need nothing new.
---@param c moonreel.Collection
---@param opts {folder: string, run: moonreel.DetectionRun|string}
---@return {concepts: table[], detectors: table}
local function train_on_folder(c, opts)
  local scratch = files.temporary_folder()
  local _ <close> = setmetatable({}, {
    __close = function()
      files.remove(scratch)
    end,
  })
  local examples <close> = open(scratch .. "/examples.reel", { create = true })
  local used = runs.features(runs.check(opts.run, c))
  for _, feature in ipairs(c:features()) do
    if used[feature.fingerprint] and recipes.computable(feature) then
      features.add(examples, features.definition(Shots.feature(c, used[feature.fingerprint])))
    end
  end
  examples:index(opts.folder, { features = {}, whole = true })
  local train = require("moonreel.concepts.train")
  local read =
    require("moonreel.concepts.labels").read(examples, labels_by_subfolder(examples, opts.folder))
  local run = runs.check(opts.run, examples)
  local node = runs.fit(run, train.task(examples, read, { seed = 1 }, { run }))
  local concepts = tables.map(read.names, function(name)
    return { name = name }
  end)
  return { concepts = concepts, detectors = runs.data(node) }
end

---@param c moonreel.Collection
---@param source string|{folder: string, run?: moonreel.DetectionRun|string}
---@return {concepts: table[], node: moonreel.DetectorNode}
return function(c, source)
  if type(source) == "string" and files.kind(source) ~= "directory" then
    local loaded = lexicon.load(source)
    lexicon.provide(c, loaded)
    return { concepts = loaded.concepts, node = runs.from_data(loaded.detectors) }
  end
  local opts = options.check(
    "source",
    type(source) == "string" and { folder = source } or source --[[@as table]],
    OPTIONS
  )
  if not files.kind(opts.folder) then errors.fail("%s: no such folder", opts.folder) end
  return c:remember("source " .. bundle.fingerprint(opts), function()
    local trained = train_on_folder(c, opts)
    return { concepts = trained.concepts, node = runs.from_data(trained.detectors) }
  end)
end
