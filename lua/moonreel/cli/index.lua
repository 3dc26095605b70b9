local arguments = require("moonreel.cli.arguments")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local open = require("moonreel.open")
local sharding = require("moonreel.cli.sharding")
local tables = require("moonreel.util.tables")

local command = {}

---@param parser any
function command.configure(parser)
  parser:argument("collection", "A folder, which is created if need be.")
  parser:argument("path", "Files, or folders to walk. With none, finishes earlier work."):args("*")
  parser
    :option("--preset", "Features: fast, standard (a new collection's default) or full.")
    :convert(arguments.one_of("preset", { "fast", "standard", "full" }))
  parser
    :option("--feature", "A built-in feature, or a Lua file that returns recipes.")
    :argname("NAME|FILE.lua")
    :count("*")
  parser
    :option("--model", "Also embed frames with a model from 'moonreel model add'.")
    :argname("NAME")
    :count("*")
  parser
    :option("--extra-frames", "Frames of a shot to describe besides the key frame.")
    :argname("N")
    :convert(arguments.integer(0, 10))
  parser:flag("--whole", "Make each file one shot.")
  parser:option("--codebooks", "Use codebooks exported from another collection."):argname("FILE")
  parser:flag("--relearn", "Learn the codebooks again, from the collection as it is now.")
  parser:flag("--prune", "Remove the videos whose files are gone.")
  sharding.configure(parser)
  arguments.compute(parser)
end

---@param words string[]
---@return (string|moonreel.Recipe)[]?
local function features_named(words)
  local features = {}
  for _, word in ipairs(words) do
    local given = word:find("%.lua$") and files.run(word) or word
    tables.extend(features, type(given) == "table" and given[1] and given or { given })
  end
  return features[1] and features
end

---@param report moonreel.IndexReport
---@param seconds number
---@return string
local function summary(report, seconds)
  local shots, videos = format.count(report.shots, "shot"), format.count(report.videos, "file")
  local parts = { ("added %s from %s in %s"):format(shots, videos, format.duration(seconds)) }
  for _, other in ipairs {
    { report.described, "gained features" },
    { report.known, "already indexed" },
    { report.removed, "removed" },
    { #report.refused, "refused" },
  } do
    if other[1] > 0 then parts[#parts + 1] = format.count(other[1], "file") .. " " .. other[2] end
  end
  return table.concat(parts, "; ")
end

---Other processes do the work, so what they added and refused is read from the catalogue.
---@param c moonreel.Collection
---@param shards integer
---@param args table
---@param opts moonreel.IndexOptions
---@return moonreel.IndexReport
local function index_in_shards(c, shards, args, opts)
  local report = require("moonreel.cluster").index(c, args.path, shards, opts)
  local pending = c.db:column("i32", "SELECT number FROM videos WHERE state = 'pending'"):values()
  sharding.launch(c, args)
  for _, number in ipairs(pending) do
    local video = c.db:row("SELECT * FROM videos WHERE number = ?", number) or {}
    if video.state == "refused" then
      table.insert(report.refused, video)
      log.warn("%s", video.problem)
    elseif video.state == "indexed" then
      report.videos = report.videos + 1
      report.shots = report.shots + c.db:value("SELECT count(*) FROM shots WHERE video = ?", number)
    end
  end
  return report
end

---@param args table
---@param parser any
---@return integer
function command.run(args, parser)
  local opts = {
    preset = args.preset,
    features = features_named(args.feature),
    model = args.model,
    extra_frames = args.extra_frames,
    whole = args.whole,
    codebooks = args.codebooks,
    relearn = args.relearn,
    prune = args.prune,
  }
  if not require("moonreel.collection.folder").is_collection(args.collection) then
    if #args.path == 0 then
      parser:error("give a collection, then the files or folders to index")
    end
    if #tables.filter(args.path, files.kind) == 0 then
      errors.fail("%s: no such file or folder", args.path[1])
    end
    require("moonreel.index.features").requested(opts)
  end
  local started, shards = base.clock(), sharding.width(args, parser)
  local c <close> = open(args.collection, { create = true })
  local report = shards and index_in_shards(c, shards, args, opts) or c:index(args.path, opts)
  if shards and not args.slurm then return #report.refused > 0 and 1 or 0 end
  log.note("%s", summary(report, base.clock() - started))
  if #args.path > 0 and report.videos + report.known + #report.refused == 0 then
    errors.fail("found no videos, images or sounds in %s", table.concat(args.path, ", "))
  end
  return #report.refused > 0 and 1 or 0
end

return command
