-- mr.cluster: indexing, learning and scoring as independent shards and a merge.
local Job = require("moonreel.cluster.job")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local index = require("moonreel.index")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---What a file in stages/ returns. `merge` may be repeated, and gives the plan of what follows.
---@class moonreel.Stage
---@field work fun(c: moonreel.Collection, shard: any, folder: string, common: any): table
---@field merge fun(c: moonreel.Collection, job: moonreel.Job, report: table): moonreel.Plan?

local stages = tables.lazy({
  encode = "moonreel.cluster.stages.encode",
  train = "moonreel.cluster.stages.train",
  score = "moonreel.cluster.stages.score",
}, "stage")

local cluster = {}

local WIDTH = { "integer", required = true, min = 1, max = 1000 }

---Numbers the new files and learns the codebooks, then plans up to `shards` shards for the rest.
---@param c moonreel.Collection
---@param paths string|string[]|nil
---@param shards integer
---@param opts? moonreel.IndexOptions
---@return moonreel.IndexReport
function cluster.index(c, paths, shards, opts)
  local width = options.value("cluster.index", "shards", shards, WIDTH)
  return index.run(c, paths, opts, function(_, report)
    local plan = stages.encode.plan(c, width)
    if #plan.shards == 0 then
      index.conclude(c, report)
      plan = stages.score.plan(c, width)
    end
    Job.replace(c, plan)
  end)
end

---Reads the labels, then plans up to `shards` shards that each train some of the concepts.
---@param c moonreel.Collection
---@param labels any As for `c:learn`.
---@param shards integer
---@param opts? table As for `c:learn`.
function cluster.learn(c, labels, shards, opts)
  local width = options.value("cluster.learn", "shards", shards, WIDTH)
  c:writing(function()
    c:require_no_job()
    Job.replace(c, stages.train.plan(c, width, labels, opts))
  end)
end

---The shards that have yet to finish, or nil if no job is under way.
---@param path string The collection's folder.
---@return integer[]?
function cluster.unfinished(path)
  options.expect("cluster.unfinished", "the path", path, "path")
  local job = Job.find(path)
  return job and job:unfinished()
end

---@param path string
---@return moonreel.Job
local function job_of(path)
  return Job.find(path)
    or error(("%s has no job; plan one with index --shards N or learn --shards N"):format(path), 0)
end

---Runs one shard, unless it is done. It takes no lock and writes only to a folder of its own.
---@param path string The collection's folder.
---@param shard integer From 1.
function cluster.run_shard(path, shard)
  options.expect("run_shard", "the path", path, "path")
  local job = job_of(path)
  options.value(
    "run_shard",
    "the shard",
    shard,
    { "integer", required = true, min = 1, max = #job.shards }
  )
  if job:is_done(shard) then return end
  local c <close> = require("moonreel.open")(job.path, { frozen = true })
  files.make_folder(job:folder_of(shard))
  local work = stages[job.stage].work
  job:finish(
    shard,
    base.interruptible(work, c, job.shards[shard], job:folder_of(shard), job.common)
  )
end

---Commits the finished shards. If another stage follows, such as scoring, it is then planned.
---@param c moonreel.Collection
---@return moonreel.IndexReport report With `learnt`, the report of `c:learn`, after training.
function cluster.merge(c)
  local report = index.new_report()
  base.interruptible(c.writing, c, function()
    local job = job_of(c.storage.root)
    local left = job:unfinished()
    if #left > 0 then
      local problem = "%s: %s still to run; start with: moonreel shard %s %d"
      errors.fail(problem, c.path, format.count(#left, "shard"), c.path, left[1])
    end
    Job.replace(c, stages[job.stage].merge(c, job, report))
  end)
  report.refuse = nil
  return report
end

---Gives up the job under way, with what its shards have computed.
---@param c moonreel.Collection
function cluster.discard(c)
  c:writing(Job.remove, c)
end

---Hands the job to Slurm, and waits for all its stages unless `wait` is false.
---@param c moonreel.Collection
---@param opts? moonreel.SlurmOptions
function cluster.slurm(c, opts)
  require("moonreel.cluster.slurm").run(c, opts)
end

return cluster
