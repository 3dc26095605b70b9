local arguments = require("moonreel.cli.arguments")
local cluster = require("moonreel.cluster")

local command = {}

---@param parser any
function command.configure(parser)
  parser:argument("collection")
  parser
    :argument("number", "From 1. With none, lists the shards that are still to run.")
    :args("?")
    :convert(arguments.integer(1))
  arguments.compute(parser)
end

---@param args table
function command.run(args)
  if args.number then return cluster.run_shard(args.collection, args.number) end
  for _, shard in ipairs(cluster.unfinished(args.collection) or {}) do
    print(shard)
  end
end

return command
