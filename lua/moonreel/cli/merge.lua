local arguments = require("moonreel.cli.arguments")
local cluster = require("moonreel.cluster")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local open = require("moonreel.open")
local sharding = require("moonreel.cli.sharding")

local command = {}

---@param parser any
function command.configure(parser)
  parser:argument("collection")
  parser:flag("--discard", "Give up the job, and what its shards have computed.")
  sharding.slurm_options(parser)
  parser:flag("--under-slurm"):hidden(true)
  arguments.compute(parser)
end

---@param c moonreel.Collection
---@return integer status
local function merge(c)
  local report = cluster.merge(c)
  if report.videos > 0 then
    local shots, videos = format.count(report.shots, "shot"), format.count(report.videos, "file")
    log.note("added %s from %s", shots, videos)
  end
  if report.learnt then print(report.learnt) end
  return #report.refused > 0 and 1 or 0
end

---@param args table
---@param parser any
---@return integer?
function command.run(args, parser)
  local c <close> = open(args.collection)
  if args.discard then return cluster.discard(c) end
  if args.under_slurm then return require("moonreel.cluster.slurm").continue(c, merge) end
  if sharding.width(args, parser) and cluster.unfinished(c.path) then
    return sharding.launch(c, args)
  end
  local status = merge(c)
  sharding.launch(c, args)
  return status
end

return command
