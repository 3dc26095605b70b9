-- Phase 3 of indexing: decodes each video once, for its shots, thumbnails and every feature that
-- it lacks. A video's result depends only on its file and the recipes.
local Batch = require("moonreel.index.batch")
local Queue = require("moonreel.index.queue")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local lfs = require("lfs")
local log = require("moonreel.util.log")
local manifest = require("moonreel.index.manifest")
local merge = require("moonreel.index.merge")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local VIDEOS_AT_ONCE = 1000
local UNFINISHED =
  "(state = 'pending' OR (state = 'indexed' AND encoded_to < ?1 AND pictures != 'none'))"
local IN_SHARE = "FROM videos WHERE " .. UNFINISHED .. " AND number BETWEEN ?2 AND ?3"
local WORK = "max(duration, 1)"

---A kill costs at most this much work, while long jobs still make few segments.
---@param elapsed number
---@return number seconds
local function commit_interval(elapsed)
  return math.min(math.max(elapsed / 4, 2), 300)
end

---Some of the videos, for a process that may not write to the collection.
---@class moonreel.EncodingShare
---@field first integer The lowest video number.
---@field last integer
---@field finished table<integer, boolean> Videos to pass over.
---@field draft string A folder to build each batch in.
---@field deliver fun(folder: string) Takes a finished batch away.

---One run over the unfinished videos.
---@class moonreel.Encoding
---@field c moonreel.Collection
---@field share moonreel.EncodingShare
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
  self.batch = self.batch or Batch.new(self.share.draft)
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
    local batch <close> = self:current_batch()
    self.batch = nil
    batch:finish()
    self.share.deliver(batch.folder)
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
    return self.queue:add(slot, video.number, event)
  end
  self.done = self.done + video.work
  if event.type == "error" then return self:refuse(video, event.message) end
  if event.warning then log.warn("%s", event.warning) end
  self:current_batch():end_video(video.number, self.latest, tables.merge(event, video.file))
  local has_sound = event.has_audio == true or event.has_audio == 1
  self.queue:end_video(has_sound and video.path or nil)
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

---@param video table
---@param event table
function Encoding:take(video, event)
  base.uninterrupted(self.record, self, video, event)
  if self.queue:is_full() then self.queue:flush(self:current_batch()) end
  local partly = event.type == "shot" and math.min(event.stop, video.work) or 0
  self.progress:update((self.done + partly) / self.work, self.shots)
  local now = base.clock()
  if not self.open_video and now - self.committed > commit_interval(now - self.started) then
    self:commit()
  end
end

---@param video table
---@return moonreel.ScanJob
function Encoding:scan_job(video)
  local shots = video.state == "indexed" and self.c:shots_of(video.number) or nil
  return {
    path = video.path,
    whole = video.whole == 1,
    shots = shots and tables.map(shots, function(shot)
      local key_time = video.given == 1 and shot.key_time or nil
      local range = shot.first_frame
          and { first_frame = shot.first_frame, last_frame = shot.last_frame }
        or { start = shot.start, stop = shot.stop }
      return tables.merge(range, { key_time = key_time })
    end),
  }
end

---Goes over a video's stored shots, for features that need none of its pictures.
---@param video table
function Encoding:revisit(video)
  for _, shot in ipairs(self.c:shots_of(video.number)) do
    self:take(video, tables.merge(shot, { type = "shot", frames_at = {} }))
  end
  local subtitles = video.subtitles and bundle.unpack(video.subtitles)
  self:take(video, tables.merge(video, { type = "end", subtitles = subtitles }))
end

---@param videos table[] Rows of `videos`.
function Encoding:scan(videos)
  local wanted = { sizes = self.queue.sizes, extra_frames = self.queue.extra_frames }
  local decoded, jobs = {}, {}
  for _, video in ipairs(videos) do
    if self.share.finished[video.number] then
      self.done = self.done + video.work
    elseif video.pictures == "key frames" then
      require("moonreel.index.key_frames")(self.c, video, wanted, function(event)
        self:take(video, event)
      end)
    elseif video.state == "indexed" and video.encoded_to > 0 and not wanted.sizes[1] then
      if video.has_audio == 0 or self:examine(video) then self:revisit(video) end
    elseif self:examine(video) then
      decoded[#decoded + 1], jobs[#jobs + 1] = video, self:scan_job(video)
    end
  end
  local scanner <close> = require("moonreel.media").scan(jobs, wanted)
  for event in scanner.next, scanner do
    local video, failure = decoded[event.job], nil
    if event.type == "end" then
      local read, digest = errors.try(base.digest_file, video.path)
      video.file.digest = digest
      if not read then failure = { type = "error", message = digest } end
    end
    self:take(video, failure or event)
  end
end

---Encodes the videos that have the features up to `level`, and so lack the same ones.
---@param level integer
function Encoding:bring_up(level)
  self.queue = Queue.new(tables.filter(self.c:feature_versions(), function(feature)
    return feature.id > level and recipes.computable(feature)
  end))
  local query = ("SELECT *, %s AS work %s AND encoded_to = ?4"):format(WORK, IN_SHARE)
    .. " ORDER BY number LIMIT "
    .. VIDEOS_AT_ONCE
  local videos = self.c.db:rows(query, self.latest, self.share.first, self.share.last, level)
  while #videos > 0 do
    self:scan(videos)
    videos = self.c.db:rows(query, self.latest, videos[#videos].number + 1, self.share.last, level)
  end
  self:commit()
end

local encode = {}

---@param c moonreel.Collection
---@return integer id
local function latest_feature(c)
  local latest = 0
  for _, feature in ipairs(c:feature_versions()) do
    if recipes.computable(feature) then latest = feature.id end
  end
  return latest
end

---A row for each video that is left: its number, and its work in seconds of footage.
---@param c moonreel.Collection
---@return moonreel.Matrix
function encode.outstanding(c)
  local query = ("SELECT number, %s %s ORDER BY number"):format(WORK, IN_SHARE)
  return c.db:column("f64", query, latest_feature(c), 0, math.maxinteger)
end

---@param c moonreel.Collection
---@param report moonreel.IndexReport
---@param share moonreel.EncodingShare
function encode.share(c, report, share)
  local latest = latest_feature(c)
  local progress <close> = log.progress("indexing", "shot")
  local work = ("SELECT total(%s) %s"):format(WORK, IN_SHARE)
  local encoding <close> = setmetatable({
    c = c,
    share = share,
    report = report,
    progress = progress,
    latest = latest,
    work = c.db:value(work, latest, share.first, share.last),
    done = 0,
    shots = 0,
    started = base.clock(),
    committed = base.clock(),
  }, Encoding)
  local levels = "SELECT DISTINCT encoded_to " .. IN_SHARE .. " ORDER BY 1 DESC"
  local finished, problem = pcall(function()
    for _, level in ipairs(c.db:rows(levels, latest, share.first, share.last)) do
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

---@param c moonreel.Collection
---@param report moonreel.IndexReport
function encode.all(c, report)
  encode.share(c, report, {
    first = 0,
    last = math.maxinteger,
    finished = {},
    draft = c.storage:scratch("batch"),
    deliver = function(folder)
      merge(c, folder, report)
    end,
  })
end

return encode
