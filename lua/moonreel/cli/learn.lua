local arguments = require("moonreel.cli.arguments")
local concepts = require("moonreel.concepts")
local log = require("moonreel.util.log")
local open = require("moonreel.open")
local options = require("moonreel.util.options")
local runs = require("moonreel.concepts.runs")
local sharding = require("moonreel.cli.sharding")
local tables = require("moonreel.util.tables")

local command = {}

---@param text string
---@return string?
---@return string?
local function method_or_file(text)
  if text:find("%.lua$") then return text end
  return arguments.one_of("method", runs.methods)(text)
end

---@param parser any
function command.configure(parser)
  parser:argument("collection")
  parser
    :argument("labels", "CSV with file,label or shot,concept,judgement. Several are united.")
    :args("*")
  local methods = "svm (default), rsbag, pcs3vm, srkda, mkfda, forward, best, bayes, text, "
    .. "cross-domain, or a Lua file that returns a run."
  parser:option("--method", methods):argname("NAME|FILE.lua"):convert(method_or_file)
  parser:option("--concept", "Only this label; may be repeated."):argname("NAME"):count("*")
  parser
    :option("--feature", "Only this feature or kind of feature; may be repeated.")
    :argname("NAME")
    :count("*")
  parser
    :option("--frames", "How a shot's frames are combined: key, avg (default), max or best.")
    :convert(arguments.one_of("rule", { "key", "avg", "max", "best" }))
  parser
    :option("--source", "For cross-domain runs: a lexicon, or a folder with one for each label.")
    :argname("PATH")
  parser
    :option("--scoring", "exact, or fast (the default from 20,000 shots on).")
    :convert(arguments.one_of("route", { "exact", "fast" }))
  parser:flag("--black-and-white", "Add that detector, which needs no labels.")
  parser:option("--seed", "Default: 1."):argname("N"):convert(arguments.integer(0))
  sharding.configure(parser)
  arguments.compute(parser)
end

---A file returns a run, or a function from the collection and `--source` to a run.
---@param c moonreel.Collection
---@param args table
---@return moonreel.DetectionRun
local function chosen_run(c, args)
  if not (args.method or ""):find("%.lua$") then
    return { method = args.method, source = args.source }
  end
  local run = require("moonreel.util.files").run(args.method)
  if type(run) == "function" then run = run(c, args.source) end
  return options.value(args.method, "what it returns", run, { "table", required = true })
end

---@param c moonreel.Collection
---@param shards integer
---@param args table
---@param opts moonreel.LearnOptions
local function learn_in_shards(c, shards, args, opts)
  require("moonreel.cluster").learn(c, args.labels, shards, opts)
  local newest = c.db:value("SELECT ifnull(max(id), 0) FROM detector_sets")
  sharding.launch(c, args)
  local learnt = tables.filter(c:concepts(), function(concept)
    return concept.detector_set > newest
  end)
  if learnt[1] then print(require("moonreel.concepts.report").of(learnt)) end
end

---@param args table
---@param parser any
function command.run(args, parser)
  if #args.labels == 0 and not args.black_and_white then
    parser:error("give a collection, then a CSV file of labels")
  end
  local c <close> = open(args.collection)
  local shards = sharding.width(args, parser)
  if #args.labels > 0 then
    local opts = tables.merge(chosen_run(c, args), {
      concepts = args.concept[1] and args.concept,
      features = args.feature[1] and args.feature,
      frames = args.frames,
      scoring = args.scoring,
      seed = args.seed,
    })
    if shards then
      learn_in_shards(c, shards, args, opts)
    else
      print(c:learn(args.labels, opts))
    end
  end
  if args.black_and_white then
    concepts.black_and_white(c)
    log.note("added the concept black-and-white")
  end
end

return command
