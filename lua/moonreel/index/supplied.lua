-- Links imported shots to the videos and key frames that were supplied with them.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local walk = require("moonreel.collection.walk")

local supplied = {}

local IMAGE_EXTENSIONS = tables.invert { "jpg", "jpeg", "png", "webp", "bmp", "ppm", "tif", "tiff" }

---@param paths? string|string[]
---@return moonreel.FoundFile[]
function supplied.list(paths)
  local list = type(paths) == "string" and { paths } or paths or {}
  ---@cast list string[]
  for _, path in ipairs(list) do
    options.value("import_shots", "a path", path, { "string" })
  end
  return walk(list, function(path, problem)
    errors.fail("%s: %s", path, problem)
  end)
end

---@param path string
---@return string
function supplied.stem_of(path)
  return (files.name(path):lower():gsub("%.[^.]*$", ""))
end

---A function that finds, under these paths, the video with one of some names.
---@param paths? string|string[]
---@return fun(names: string[]): table?
function supplied.videos(paths)
  local by_name = {}
  for _, file in ipairs(supplied.list(paths)) do
    local keys = { file.path:lower(), files.name(file.path):lower(), supplied.stem_of(file.path) }
    for key in pairs(tables.invert(keys)) do
      by_name[key] = tables.extend(by_name[key] or {}, { file })
    end
  end
  return function(names)
    for _, name in ipairs(paths and names or {}) do
      local named = by_name[name:lower()]
        or by_name[files.name(name):lower()]
        or by_name[supplied.stem_of(name)]
      local probes = named and require("moonreel.media").probe(tables.pluck(named, "path"))
      local videos = {}
      for index, probe in ipairs(probes or {}) do
        if probe.problem then log.warn("%s", probe.problem) end
        if probe.kind == "video" then
          videos[#videos + 1] = tables.merge(named[index], { probe = probe })
        end
      end
      if videos[2] then
        errors.fail("'%s' could be %s or %s; leave one out", name, videos[1].path, videos[2].path)
      end
      if videos[1] then return videos[1] end
    end
  end
end

---@param c moonreel.Collection
---@param number integer
---@param file table From `supplied.videos`.
function supplied.attach_video(c, number, file)
  if c.db:value("SELECT 1 FROM videos WHERE path = ? AND number != ?", file.path, number) then
    errors.fail("%s is in %s with other shots; import into a new collection", file.path, c.path)
  end
  local probe = file.probe
  c.db:run(
    [[UPDATE videos SET path = ?1, detached = 0, digest = iif(bytes = ?2, digest, NULL), bytes = ?2,
      modified = ?3, duration = ?4, width = ?5, height = ?6, has_audio = ?7,
      pictures = iif(pictures = 'none', 'file', pictures) WHERE number = ?8]],
    file.path,
    file.bytes,
    file.modified,
    probe.duration,
    probe.width,
    probe.height,
    probe.has_audio,
    number
  )
end

---The shot that an image stands for, and its place among that shot's images.
---@param path string
---@return string id
---@return integer number
local function key_frame_of(path)
  local stem = files.name(path):gsub("%.[^.]*$", "")
  local id, number = stem:match("^(.+)_[Nn][Rr][Kk][Ff]_(%d%d?%d?%d?%d?)$")
  if id then
    return id, tonumber(number) + 1 --[[@as integer]]
  end
  return stem:match("^(.+)_[Rr][Kk][Ff]$") or stem, 0
end

---Videos whose features are not computed yet take them from these images.
---@param c moonreel.Collection
---@param paths string|string[]
---@return integer attached
function supplied.attach_key_frames(c, paths)
  local attached, strays = 0, {}
  for _, file in ipairs(supplied.list(paths)) do
    if IMAGE_EXTENSIONS[files.extension(file.path)] then
      local id, number = key_frame_of(file.path)
      local _, added = c.db:run(
        [[INSERT OR REPLACE INTO key_frames SELECT serial, ?, ? FROM shots
          JOIN videos ON videos.number = video WHERE id = ? AND given]],
        number,
        file.path,
        id
      )
      attached, strays[#strays + 1] = attached + added, added == 0 and file.path or nil
    end
  end
  if attached == 0 then
    local example = c.db:value("SELECT id FROM shots ORDER BY serial DESC")
    errors.fail("no key frame is named after a shot, as in %s_RKF.jpg", example)
  end
  if #strays > 0 then
    log.warn("%s of no imported shot, such as %s", format.count(#strays, "image"), strays[1])
  end
  c.db:run([[UPDATE videos SET pictures = 'key frames' WHERE encoded_to = 0
    AND number IN (SELECT video FROM key_frames JOIN shots ON serial = shot)]])
  return attached
end

return supplied
