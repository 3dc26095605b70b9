-- Phase 3 of indexing: decodes each video once, for its shots, thumbnails and every feature that
-- it lacks. A video's result depends only on its file and the recipes.
local Batch = require("moonreel.index.batch")
local Queue = require("moonreel.index.queue")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local lfs = require("lfs")
local log = require("moonreel.util.log")
local manifest = require("moonreel.index.manifest")
local merge = require("moonreel.index.merge")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local VIDEOS_AT_ONCE = 1000
local UNFINISHED = "(state = 'pending' OR (state = 'indexed' AND encoded_to < ?1))"
local WORK = "max(duration, 1)"

---A kill costs at most this much work, while long jobs still make few segments.
---@param elapsed number
---@return number seconds
local function commit_interval(elapsed)
  return math.min(math.max(elapsed / 4, 2), 300)
end

---One run over the unfinished videos.
---@class moonreel.Encoding
---@field c moonreel.Collection
---@field report moonreel.IndexReport
---@field progress moonreel.Progress
---@field latest integer The id of the newest feature.
---@field work number Seconds of footage to do.
---@field done number
---@field shots integer
---@field started number
---@field committed number
---@field batch? moonreel.Batch
---@field queue? moonreel.EncodingQueue
---@field open_video? integer The video of which the batch holds only a part.
local Encoding = {}
Encoding.__index = Encoding

function Encoding:__close()
  local _ <close> = self.batch
end

---@return moonreel.Batch
function Encoding:current_batch()
  self.batch = self.batch or Batch.new(self.c.storage:scratch("batch"))
  return self.batch
end

function Encoding:drop_open_video()
  if not self.open_video then return end
  self.queue:drop_video(self.open_video)
  self.batch:drop_video(self.open_video)
  self.open_video = nil
end

function Encoding:commit()
  if not self.batch then return end
  self.queue:flush(self.batch)
  base.uninterrupted(function()
    local batch <close> = self.batch
    self.batch = nil
    batch:finish()
    local videos, shots = merge(self.c, batch.folder)
    self.report.videos, self.report.shots = self.report.videos + videos, self.report.shots + shots
    self.committed = base.clock()
  end)
end

---@param video table
---@param problem string
function Encoding:refuse(video, problem)
  self:drop_open_video()
  self:current_batch():refuse_video(video.number, problem)
  self.report.refuse(video.path, problem)
end

---@param video table
---@param event table
function Encoding:record(video, event)
  if event.type == "shot" then
    self.open_video, self.shots, video.shots = video.number, self.shots + 1, (video.shots or 0) + 1
    local slot = self:current_batch():add_shot(video.number, video.shots, event)
    return self.queue:add(slot, video.number, event.frames_at)
  end
  self.done = self.done + video.work
  if event.type == "error" then return self:refuse(video, event.message) end
  if event.warning then log.warn("%s", event.warning) end
  self:current_batch():end_video(video.number, self.latest, tables.merge(event, video.file))
  self.open_video = nil
end

---Notes what the file is before it is decoded, so that a change in the meantime is seen next time.
---@param video table
---@return boolean usable
function Encoding:examine(video)
  local about = lfs.attributes(video.path)
  video.file = about and { path = video.path, bytes = about.size, modified = about.modification }
  if about and (video.state == "pending" or manifest.is_same(video, video.file)) then
    return true
  end
  local fix = "; index the folder that holds it now, or use --prune if it is gone"
  self:refuse(video, (about and "changed since it was indexed" or "not found") .. fix)
  return false
end

---@param videos table[] Rows of `videos`.
function Encoding:scan(videos)
  videos = tables.filter(videos, function(video)
    return self:examine(video)
  end)
  local jobs = tables.map(videos, function(video)
    local shots = video.state == "indexed" and self.c:shots_of(video.number) or nil
    return {
      path = video.path,
      whole = video.whole == 1,
      shots = shots and tables.map(shots, function(shot)
        return { first_frame = shot.first_frame, last_frame = shot.last_frame }
      end),
    }
  end)
  local wanted = { sizes = self.queue.sizes, extra_frames = self.queue.extra_frames }
  local scanner <close> = require("moonreel.media").scan(jobs, wanted)
  for event in scanner.next, scanner do
    local video = videos[event.job]
    if event.type == "end" then
      local read, digest = errors.try(base.digest_file, video.path)
      video.file.digest = digest
      if not read then event = { type = "error", message = digest } end
    end
    base.uninterrupted(self.record, self, video, event)
    if self.queue:is_full() then self.queue:flush(self:current_batch()) end
    local partly = event.type == "shot" and math.min(event.stop, video.work) or 0
    self.progress:update((self.done + partly) / self.work, self.shots)
    local now = base.clock()
    if not self.open_video and now - self.committed > commit_interval(now - self.started) then
      self:commit()
    end
  end
end

---Encodes the videos that have the features up to `level`, and so lack the same ones.
---@param level integer
function Encoding:bring_up(level)
  self.queue = Queue.new(tables.filter(self.c:feature_versions(), function(feature)
    return feature.id > level and recipes.computable(feature)
  end))
  local query = ("SELECT *, %s AS work FROM videos WHERE %s AND encoded_to = ?2 AND number > ?3"):format(
    WORK,
    UNFINISHED
  ) .. " ORDER BY number LIMIT " .. VIDEOS_AT_ONCE
  local videos = self.c.db:rows(query, self.latest, level, 0)
  while #videos > 0 do
    self:scan(videos)
    videos = self.c.db:rows(query, self.latest, level, videos[#videos].number)
  end
  self:commit()
end

---@param c moonreel.Collection
---@param report moonreel.IndexReport
return function(c, report)
  local latest = 0
  for _, feature in ipairs(c:feature_versions()) do
    if recipes.computable(feature) then latest = feature.id end
  end
  local progress <close> = log.progress("indexing", "shot")
  local encoding <close> = setmetatable({
    c = c,
    report = report,
    progress = progress,
    latest = latest,
    work = c.db:value(("SELECT total(%s) FROM videos WHERE %s"):format(WORK, UNFINISHED), latest),
    done = 0,
    shots = 0,
    started = base.clock(),
    committed = base.clock(),
  }, Encoding)
  local levels = "SELECT DISTINCT encoded_to FROM videos WHERE " .. UNFINISHED .. " ORDER BY 1 DESC"
  local finished, problem = pcall(function()
    for _, level in ipairs(c.db:rows(levels, latest)) do
      encoding:bring_up(level.encoded_to)
    end
  end)
  if finished then return end
  if errors.is_interrupt(problem) then
    encoding:drop_open_video()
    encoding:commit()
    log.note("stopped; what was finished is kept, and the same command goes on from there")
  end
  error(problem, 0)
end
