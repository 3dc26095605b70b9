-- Indexing, in three committed phases: the manifest, the codebooks, and encoding.
local base = require("moonreel.native.base")
local features = require("moonreel.index.features")
local log = require("moonreel.util.log")
local manifest = require("moonreel.index.manifest")
local options = require("moonreel.util.options")
local tidy = require("moonreel.index.tidy")

---@class moonreel.IndexOptions
---@field preset? "fast"|"standard"|"full" Its features are added. A new collection gets `standard`.
---@field features? (string|moonreel.Recipe)[] Built-in names or recipes, with or instead of a preset.
---@field model? string|string[] Pretrained models whose embeddings are added to the other features.
---@field extra_frames? integer Frames of a shot to describe besides the key frame, up to 10.
---@field whole? boolean Makes each new file one shot.
---@field codebooks? string A file from `export codebooks`, used instead of learning them.
---@field relearn? boolean Learns the codebooks again, from the collection as it is now.
---@field prune? boolean Removes the videos whose files are gone.

---@class moonreel.IndexReport
---@field videos integer Files added.
---@field shots integer Shots added.
---@field described integer Earlier or imported videos that gained features.
---@field known integer Files that were already indexed.
---@field removed integer
---@field learnt? table The report of `c:learn`, from a cluster's merge.
---@field refused {path: string, problem: string}[]
---@field refuse fun(path: string, problem: string)

local OPTIONS = {
  preset = { "string", choices = { "fast", "standard", "full" } },
  features = { "table" },
  model = { "string|table" },
  extra_frames = { "integer", min = 0, max = 10 },
  whole = { "boolean", default = false },
  codebooks = { "string" },
  relearn = { "boolean" },
  prune = { "boolean" },
}

local index = {}

---@return moonreel.IndexReport
function index.new_report()
  local report = { videos = 0, shots = 0, described = 0, known = 0, removed = 0, refused = {} }
  function report.refuse(path, problem)
    if problem:sub(1, #path + 1) == path .. ":" then
      problem = problem:sub(#path + 2):gsub("^(%d+):", "line %1:"):gsub("^ ", "")
    end
    table.insert(report.refused, { path = path, problem = problem })
    log.warn("%s: %s", path, problem)
  end
  return report
end

---What follows encoding, but for scoring the new shots.
---@param c moonreel.Collection
---@param report moonreel.IndexReport
function index.conclude(c, report)
  features.settle(c)
  tidy(c)
  for _, feature in ipairs(c:features()) do
    if feature.recipe.classifier then
      require("moonreel.concepts.pretrained").classes(c, feature)
    end
  end
  require("moonreel.text.sidecars")(c, report.refuse)
  if report.videos > 0 then features.note_if_outgrown(c) end
end

---@param c moonreel.Collection
---@param paths? string|string[]
---@param opts? moonreel.IndexOptions
---@param third_phase fun(c: moonreel.Collection, report: moonreel.IndexReport) Encodes, or plans to.
---@return moonreel.IndexReport
function index.run(c, paths, opts, third_phase)
  local list = options.value("index", "the paths", paths, { "string|table", default = {} })
  list = type(list) == "string" and { list } or list
  for _, path in ipairs(list) do
    options.value("index", "a path", path, { "string" })
  end
  local checked, report = options.check("index", opts, OPTIONS), index.new_report()
  features.requested(checked) -- a bad recipe is refused before any work
  base.interruptible(c.writing, c, function()
    c:require_no_job()
    manifest.update(c, list, checked.whole, report)
    if checked.prune then report.removed = manifest.prune(c) end
    features.prepare(c, checked)
    third_phase(c, report)
  end)
  report.refuse = nil
  return report
end

return index
