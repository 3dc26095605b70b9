-- A cluster job on disk, in COLLECTION/job: a plan, a frozen copy of the catalogue, and a folder for
-- each shard. A worker reads the first two and writes only to its own folder.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local folder = require("moonreel.collection.folder")

---@class moonreel.Plan
---@field stage string A file in stages/.
---@field shards any[] What each one is to do.
---@field width integer How many shards the user asked for, which later stages keep to.
---@field common? any What all of them need.

---@class moonreel.Job: moonreel.Plan
---@field path string
---@field id string Keeps a straggler from an earlier job out of this one's folders.
local Job = {}
Job.__index = Job

---The job under way, if any. This opens no database.
---@param collection string
---@return moonreel.Job?
function Job.find(collection)
  if not folder.is_collection(collection) then errors.fail("%s: no such collection", collection) end
  if not folder.has_job(collection) then return nil end
  local job = bundle.load(collection .. "/job/plan.bundle", "cluster job")
  job.path = collection .. "/job"
  return setmetatable(job, Job)
end

---@param c moonreel.Collection
function Job.remove(c)
  local root = c.storage.root
  files.remove(root .. "/job.old")
  if files.kind(root .. "/job") then
    files.must(root, os.rename(root .. "/job", root .. "/job.old"))
  end
  files.remove(root .. "/job.old")
end

---Replaces the collection's job, as its writer. A plan without shards only ends the old job.
---@param c moonreel.Collection
---@param plan? moonreel.Plan
function Job.replace(c, plan)
  if not plan or #plan.shards == 0 then return Job.remove(c) end
  local root = c.storage.root
  folder.freeze(root, "job.draft")
  local id = c.db:value("SELECT lower(hex(randomblob(4)))")
  local saved = { id = id, stage = plan.stage, shards = plan.shards, width = plan.width }
  saved.common = plan.common
  bundle.save(root .. "/job.draft/plan.bundle", "cluster job", saved)
  Job.remove(c)
  files.must(root, os.rename(root .. "/job.draft", root .. "/job"))
  base.sync(root)
end

---@param shard integer
---@return string
function Job:folder_of(shard)
  return ("%s/%s-%d"):format(self.path, self.id, shard)
end

---@param shard integer
---@return boolean
function Job:is_done(shard)
  return files.kind(self:folder_of(shard) .. "/result.bundle") ~= nil
end

---@param shard integer
---@param result table Plain data.
function Job:finish(shard, result)
  bundle.save(self:folder_of(shard) .. "/result.bundle", "shard result", result)
end

---@param shard integer
---@return table
function Job:result(shard)
  local path = self:folder_of(shard) .. "/result.bundle"
  local read, result = errors.try(bundle.load, path, "shard result")
  if read then return result end
  error(("%s\nDelete %s, and run shard %d again."):format(result, self:folder_of(shard), shard), 0)
end

---@return integer[] shards
function Job:unfinished()
  local left = {}
  for shard = 1, #self.shards do
    left[#left + 1] = not self:is_done(shard) and shard or nil
  end
  return left
end

return Job
