-- The options that send a command's work to a cluster.
local arguments = require("moonreel.cli.arguments")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

local sharding = {}

local SLURM_SHARDS = 32

---@param parser any
function sharding.slurm_options(parser)
  parser:flag("--slurm", "Submit the shards and their merge to Slurm, and show progress.")
  parser
    :option("--sbatch", "An option for sbatch, as in --sbatch=--time=2:00:00; may be repeated.")
    :argname("OPTION")
    :count("*")
end

---@param parser any
function sharding.configure(parser)
  parser
    :option("--shards", "Only plan the work, as N shards (with --slurm: default 32).")
    :argname("N")
    :convert(arguments.integer(1, 1000))
  sharding.slurm_options(parser)
end

---How many shards the arguments ask for, if any.
---@param args table
---@param parser any
---@return integer?
function sharding.width(args, parser)
  if args.sbatch[1] and not args.slurm then parser:error("--sbatch needs --slurm") end
  return args.shards or args.slurm and SLURM_SHARDS or nil
end

---Runs the planned job under Slurm, or says how to run it.
---@param c moonreel.Collection
---@param args table
function sharding.launch(c, args)
  local cluster = require("moonreel.cluster")
  if args.slurm then
    return cluster.slurm(c, { sbatch = args.sbatch[1] and args.sbatch, device = args.device })
  end
  local left = cluster.unfinished(c.path)
  if not left then return end
  local advice = "%s to run, each with 'moonreel shard %s N'; then: moonreel merge %s"
  log.note(advice, format.count(#left, "shard"), c.path, c.path)
end

return sharding
