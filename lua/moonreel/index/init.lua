-- Indexing, in three committed phases: the manifest, the codebooks, and encoding.
local base = require("moonreel.native.base")
local encode = require("moonreel.index.encode")
local features = require("moonreel.index.features")
local log = require("moonreel.util.log")
local manifest = require("moonreel.index.manifest")
local options = require("moonreel.util.options")
local tidy = require("moonreel.index.tidy")

---@class moonreel.IndexOptions
---@field preset? "fast"|"standard"|"full" Its features are added. A new collection gets `standard`.
---@field features? (string|moonreel.Recipe)[] Built-in names or recipes, with or instead of a preset.
---@field extra_frames? integer Frames of a shot to describe besides the key frame, up to 10.
---@field whole? boolean Makes each new file one shot.
---@field codebooks? string A file from `export codebooks`, used instead of learning them.
---@field relearn? boolean Learns the codebooks again, from the collection as it is now.
---@field prune? boolean Removes the videos whose files are gone.

---@class moonreel.IndexReport
---@field videos integer Files added.
---@field shots integer Shots added.
---@field known integer Files that were already indexed.
---@field removed integer
---@field refused {path: string, problem: string}[]
---@field refuse fun(path: string, problem: string)

local OPTIONS = {
  preset = { "string", choices = { "fast", "standard", "full" } },
  features = { "table" },
  extra_frames = { "integer", min = 0, max = 10 },
  whole = { "boolean", default = false },
  codebooks = { "string" },
  relearn = { "boolean" },
  prune = { "boolean" },
}

---@return moonreel.IndexReport
local function new_report()
  local report = { videos = 0, shots = 0, known = 0, removed = 0, refused = {} }
  function report.refuse(path, problem)
    if problem:sub(1, #path + 2) == path .. ": " then problem = problem:sub(#path + 3) end
    table.insert(report.refused, { path = path, problem = problem })
    log.warn("%s: %s", path, problem)
  end
  return report
end

---@param c moonreel.Collection
---@param paths string[]
---@param opts moonreel.IndexOptions
---@param report moonreel.IndexReport
local function index(c, paths, opts, report)
  manifest.update(c, paths, opts.whole, report)
  if opts.prune then report.removed = manifest.prune(c) end
  features.prepare(c, opts)
  encode(c, report)
  features.settle(c)
  tidy(c)
  if c.db:value("SELECT 1 FROM detector_sets") then require("moonreel.concepts.update")(c) end
  require("moonreel.text.sidecars")(c, report.refuse)
  if report.videos > 0 then features.note_if_outgrown(c) end
end

---@param c moonreel.Collection
---@param paths? string|string[]
---@param opts? moonreel.IndexOptions
---@return moonreel.IndexReport
return function(c, paths, opts)
  paths = options.value("index", "the paths", paths, { "string|table", default = {} })
  paths = type(paths) == "string" and { paths } or paths
  for _, path in ipairs(paths) do
    options.value("index", "a path", path, { "string" })
  end
  opts = options.check("index", opts, OPTIONS)
  features.requested(opts) -- a bad recipe is refused before any work
  local report = new_report()
  base.interruptible(c.writing, c, index, c, paths, opts, report)
  report.refuse = nil
  return report
end
