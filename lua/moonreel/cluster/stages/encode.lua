-- Indexing's third phase. A shard is a stretch of videos, and saves its work in parts as it goes,
-- so that one that was pre-empted goes on from there.
local base = require("moonreel.native.base")
local encode = require("moonreel.index.encode")
local files = require("moonreel.util.files")
local index = require("moonreel.index")
local lfs = require("lfs")
local merge = require("moonreel.index.merge")
local store = require("moonreel.native.store")

local stage = {}

---Stretches of about equal footage. Merged in order, they number the shots as one process would.
---@param c moonreel.Collection
---@param width integer
---@return moonreel.Plan
function stage.plan(c, width)
  local videos, total = encode.outstanding(c), 0
  for row = 1, videos:rows() do
    total = total + videos:get(row, 2)
  end
  local shards, passed, current = {}, 0, nil
  for row = 1, videos:rows() do
    local number, work = math.tointeger(videos:get(row, 1)), videos:get(row, 2)
    local share = (passed + work / 2) * width // total
    if share ~= current then shards[#shards + 1] = { first = number } end
    shards[#shards].last, passed, current = number, passed + work, share
  end
  return { stage = "encode", shards = shards, width = width }
end

---@param folder string
---@param number integer
---@return string
local function part_path(folder, number)
  return ("%s/part-%d"):format(folder, number)
end

---@param part string
---@return {number: integer, problem?: string}[]
local function videos_in(part)
  local db <close> = store.open(part .. "/batch.sqlite", "frozen")
  return db:rows("SELECT number, problem FROM videos")
end

---@param c moonreel.Collection
---@param shard {first: integer, last: integer}
---@param folder string
---@return table
function stage.work(c, shard, folder)
  local parts, finished = 0, {}
  while files.kind(part_path(folder, parts + 1)) do
    parts = parts + 1
    for _, video in ipairs(videos_in(part_path(folder, parts))) do
      finished[video.number] = true
    end
  end
  encode.share(c, index.new_report(), {
    first = shard.first,
    last = shard.last,
    finished = finished,
    draft = ("%s/draft-%08x"):format(folder, math.random(0, 0xFFFFFFFF)),
    deliver = function(draft)
      for _, name in ipairs(files.list(draft)) do
        base.sync(draft .. "/" .. name)
      end
      parts = parts + 1
      files.must(draft, os.rename(draft, part_path(folder, parts)))
    end,
  })
  return { parts = parts }
end

---Merging uses a batch up, so it gets links to the part's files, and can be repeated after a kill.
---@param c moonreel.Collection
---@param part string
---@param report moonreel.IndexReport
local function merge_part(c, part, report)
  local batch = c.storage:scratch("batch")
  files.make_folder(batch)
  for _, name in ipairs(files.list(part)) do
    files.must(part, lfs.link(part .. "/" .. name, batch .. "/" .. name))
  end
  merge(c, batch, report)
  for _, video in ipairs(videos_in(part)) do
    local path = video.problem
      and c.db:value("SELECT path FROM videos WHERE number = ?", video.number)
    if path then report.refuse(path, video.problem) end
  end
end

---@param c moonreel.Collection
---@param job moonreel.Job
---@param report moonreel.IndexReport
---@return moonreel.Plan
function stage.merge(c, job, report)
  for shard = 1, #job.shards do
    for part = 1, job:result(shard).parts do
      base.uninterrupted(merge_part, c, part_path(job:folder_of(shard), part), report)
    end
  end
  index.conclude(c, report)
  return require("moonreel.cluster.stages.score").plan(c, job.width)
end

return stage
