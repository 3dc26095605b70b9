-- Imports a master shot reference, so that a benchmark's own shot ids and judgements apply.
-- It only fills the catalogue; `index` then computes features from the videos or the key frames.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local read_reference = require("moonreel.index.reference")
local supplied = require("moonreel.index.supplied")
local tables = require("moonreel.util.tables")
local tidy = require("moonreel.index.tidy")

---@class moonreel.ImportShotsOptions
---@field videos? string|string[] Files or folders. A reference goes with the video of its name.
---@field key_frames? string|string[] Folders of images named SHOT_RKF, SHOT_NRKF_1 and so on, or SHOT.
---@field fps? number Turns frames into times where neither the reference nor a video gives them.

---@class moonreel.ImportShotsReport
---@field videos integer
---@field shots integer
---@field known integer Videos that had these very shots already.
---@field without_file integer Videos for which no file was found.
---@field key_frames integer

local OPTIONS = {
  videos = { "string|table" },
  key_frames = { "string|table" },
  fps = { "number", min = 0.01, max = 10000 },
}
local REFERENCE_EXTENSIONS = tables.invert { "msb", "sb", "csv", "tsv", "txt", "xml", "mp7" }
local LARGEST_RESERVED_NUMBER = 1 << 30

---With a video the times are an estimate, which decoding replaces.
---@param shots moonreel.ListedShot[]
---@param fps? number
---@param duration? number
local function fill_times(shots, fps, duration)
  local frames = shots[#shots].last_frame
  fps = fps or frames and duration and duration > 0 and (frames + 1) / duration or nil
  for _, shot in ipairs(shots) do
    if not (shot.start and shot.stop) then
      if not fps then
        errors.fail("%s: gives frames but no times; add --videos FOLDER or --fps N", shot.where)
      end
      shot.start, shot.stop = shot.first_frame / fps, (shot.last_frame + 1) / fps
    end
  end
end

---The number of the video that already has exactly these shots.
---@param c moonreel.Collection
---@param shots moonreel.ListedShot[]
---@return integer?
local function find_imported(c, shots)
  local video = c.db:value("SELECT video FROM shots WHERE id = ?", shots[1].id)
  if not video or not c.db:value("SELECT 1 FROM videos WHERE number = ? AND given", video) then
    return nil
  end
  local stored = c.db:rows("SELECT * FROM shots WHERE video = ? ORDER BY serial", video)
  for index, shot in ipairs(shots) do
    local other = stored[index] or {}
    local same_frame = not shot.first_frame or shot.first_frame == other.first_frame
    if other.id ~= shot.id or not same_frame then return nil end
  end
  return #stored == #shots and video or nil
end

---Files added later get ids from their numbers, so those of imported ids are never given out.
---@param c moonreel.Collection
---@param shot moonreel.ListedShot
local function reserve_number(c, shot)
  local number = math.tointeger(tonumber(shot.id:match("^shot([1-9]%d*)_%d+$") or 0))
  if not number or number == 0 or number > LARGEST_RESERVED_NUMBER then return end
  if c.db:value("SELECT 1 FROM videos WHERE number = ? AND NOT given", number) then
    local problem = "%s: ids like %s belong to a video that %s has; import into a new collection"
    errors.fail(problem, shot.where, shot.id, c.path)
  end
  c.db:run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'videos'", number)
end

---@param c moonreel.Collection
---@param video moonreel.ListedVideo
---@return integer number
local function add_video(c, video)
  local number = c.db:run(
    [[INSERT INTO videos (path, state, kind, given, pictures, detached, duration)
      VALUES (?, 'indexed', 'video', 1, 'none', 1, ?)]],
    video.names[1],
    video.shots[#video.shots].stop
  )
  for index, shot in ipairs(video.shots) do
    local _, added = c.db:run(
      [[INSERT OR IGNORE INTO shots (id, video, number, first_frame, last_frame, start, stop, key_time)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)]],
      shot.id,
      number,
      index,
      shot.first_frame,
      shot.last_frame,
      shot.start,
      shot.stop,
      shot.key_time
    )
    if added == 0 then
      local problem = "%s: there is another shot %s already; give each shot an id of its own"
      errors.fail(problem, shot.where, shot.id)
    end
    if index == 1 or index == #video.shots then reserve_number(c, shot) end
  end
  return number
end

---@param c moonreel.Collection
---@param paths string[]
---@param opts moonreel.ImportShotsOptions
---@return moonreel.ImportShotsReport
local function import(c, paths, opts)
  c:require_no_job()
  local report = { videos = 0, shots = 0, known = 0, without_file = 0, key_frames = 0 }
  local find_video = supplied.videos(opts.videos)
  local progress <close> = log.progress("importing", "shot")
  for index, path in ipairs(paths) do
    for _, video in ipairs(read_reference(path)) do
      local file, number = find_video(video.names), find_imported(c, video.shots)
      if number then
        report.known = report.known + 1
      else
        fill_times(video.shots, opts.fps, file and file.probe.duration)
        number = add_video(c, video)
        report.videos, report.shots = report.videos + 1, report.shots + #video.shots
      end
      if file then supplied.attach_video(c, number, file) end
      if opts.videos and not file then
        if report.without_file == 0 then log.warn("%s: no video of that name", video.names[1]) end
        report.without_file = report.without_file + 1
      end
    end
    progress:update(index / #paths, report.shots)
  end
  if report.videos > 0 then c:shots_changed() end
  if opts.key_frames then report.key_frames = supplied.attach_key_frames(c, opts.key_frames) end
  if report.without_file > 1 then
    log.warn("%s in all have no file", format.count(report.without_file, "video"))
  end
  return report
end

---@param c moonreel.Collection
---@param references string|string[]
---@param opts? moonreel.ImportShotsOptions
---@return moonreel.ImportShotsReport
return function(c, references, opts)
  options.value("import_shots", "the references", references, { "string|table", required = true })
  local checked, paths = options.check("import_shots", opts, OPTIONS), {}
  for _, file in ipairs(supplied.list(references)) do
    if file.named or REFERENCE_EXTENSIONS[files.extension(file.path)] then
      paths[#paths + 1] = file.path
    end
  end
  if #paths == 0 then errors.fail("found no .msb, .csv, .tsv, .txt or .xml file of shots") end
  return base.interruptible(c.writing, c, function()
    local report = c:change(import, c, paths, checked)
    tidy(c)
    return report
  end)
end
