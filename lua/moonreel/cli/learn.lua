local arguments = require("moonreel.cli.arguments")
local open = require("moonreel.open")
local runs = require("moonreel.concepts.runs")

local command = {}

---@param parser any
function command.configure(parser)
  parser:argument("collection")
  parser
    :argument("labels", "CSV with file,label or shot,concept,judgement. Several are united.")
    :args("+")
  parser
    :option("--method", "svm (default), rsbag, pcs3vm, srkda, mkfda or best.")
    :convert(arguments.one_of("method", runs.methods))
  parser:option("--concept", "Only this label; may be repeated."):argname("NAME"):count("*")
  parser
    :option("--feature", "Only this feature or kind of feature; may be repeated.")
    :argname("NAME")
    :count("*")
  parser
    :option("--frames", "How a shot's frames are combined: key, avg, max or best (default).")
    :convert(arguments.one_of("rule", { "key", "avg", "max", "best" }))
  parser:option("--seed", "Default: 1."):argname("N"):convert(arguments.integer(0))
  arguments.compute(parser)
end

---@param args table
function command.run(args)
  local c <close> = open(args.collection)
  print(c:learn(args.labels, {
    method = args.method,
    concepts = args.concept[1] and args.concept,
    features = args.feature[1] and args.feature,
    frames = args.frames,
    seed = args.seed,
  }))
end

return command
