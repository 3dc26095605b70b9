-- Videos, images and sounds: what a file holds, its frames, its shots and its subtitles.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local native = require("moonreel.native.media")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local media = {}

local WORKING_SIZE, LARGEST_SIDE = 352, 16384
local LIST = { "table", required = true }

---@param default integer
---@return moonreel.OptionRule
local function size_rule(default)
  return { "integer", default = default, min = 1, max = LARGEST_SIDE }
end

---Items may be bare paths, or tables with the path first or as `path`.
---@param where string
---@param items (string|table)[]
---@return string[]
local function paths_of(where, items)
  return tables.map(options.value(where, "the list of files", items, LIST), function(item, index)
    local path = type(item) == "table" and (item.path or item[1]) or item
    return options.value(where, "file " .. index, path, { "string", required = true })
  end)
end

---@param where string
---@param item string|table
---@param rules table<string, moonreel.OptionRule> For its fields besides the path.
---@return table
local function fields_of(where, item, rules)
  local named = tables.merge(type(item) == "table" and item or nil)
  named[1], named.path = nil, nil
  return options.check(where, named, rules)
end

---Tells what each file holds, from its headers. A file that cannot be read has a `problem`.
---@param paths string[]
---@return moonreel.MediaInfo[]
function media.probe(paths)
  return native.probe(paths_of("probe", paths))
end

---@class moonreel.FrameRequest
---@field path string
---@field at? number A fraction of the video's duration (default 0.5).
---@field time? number Seconds from the start of playback, in place of `at`.

local MOMENT = { at = { "number", min = 0, max = 1 }, time = { "number", min = 0 } }

---Reads images, or single frames of videos, in parallel. `size` limits the long side (352).
---@param requests (string|moonreel.FrameRequest)[]
---@param opts? {size?: integer}
---@return (moonreel.Image|false)[] images `false` where a file could not be read.
---@return table<integer, string> problems Why, at the same index.
function media.frames(requests, opts)
  opts = options.check("frames", opts, { size = size_rule(WORKING_SIZE) })
  local paths = paths_of("frames", requests)
  local moments = tables.map(requests, function(request)
    return fields_of("frames", request, MOMENT)
  end)
  return native.frames(paths, moments, opts.size)
end

---Reads an image, or one frame of a video. `size` limits the long side (352).
---@param path string
---@param opts? {size?: integer, at?: number, time?: number}
---@return moonreel.Image
function media.frame(path, opts)
  opts = options.check("frame", opts, tables.merge(MOMENT, { size = size_rule(WORKING_SIZE) }))
  local images, problems = native.frames(paths_of("frame", { path or false }), { opts }, opts.size)
  return images[1] or error(problems[1], 0)
end

---@class moonreel.ScanJob
---@field path string
---@field shots? {first_frame: integer, last_frame: integer}[] Used in place of detection.

---@class moonreel.ScanOptions
---@field size? integer Long side of the frames (352); 0 for no frames.
---@field thumbnail? integer Long side of the thumbnail (160); 0 for none.
---@field large_size? integer Long side of a second JPEG of the key frame, `large`.
---@field extra_frames? integer Frames besides the key frame, up to 10 (0).
---@field whole? boolean Makes each file one shot.

local SCAN_OPTIONS = {
  size = { "integer", default = WORKING_SIZE, min = 0 },
  thumbnail = { "integer", default = 160, min = 0 },
  large_size = { "integer", min = 0 },
  extra_frames = { "integer", default = 0, min = 0, max = 10 },
  whole = { "boolean", default = false },
}

---@param shots table[]
---@return moonreel.Matrix
local function frame_ranges(shots)
  local rule = { "integer", required = true, min = 0, max = (1 << 31) - 1 }
  if #shots == 0 then errors.fail("scan: the list of shots is empty") end
  local ranges = tables.map(shots, function(shot)
    options.value("scan", "a shot", shot, LIST)
    return {
      options.value("scan", "first_frame", shot.first_frame or shot[1], rule),
      options.value("scan", "last_frame", shot.last_frame or shot[2], rule),
    }
  end)
  return base.matrix(ranges, "i32")
end

---Decodes files in the background, once each, giving their shots with frames and thumbnails.
---@param jobs (string|moonreel.ScanJob)[]
---@param opts? moonreel.ScanOptions
---@return moonreel.Scanner
function media.scan(jobs, opts)
  local paths, given = paths_of("scan", jobs), {}
  for index, job in ipairs(jobs) do
    local shots = fields_of("scan", job, { shots = { "table" } }).shots
    given[index] = shots and frame_ranges(shots)
  end
  return native.scan(paths, given, options.check("scan", opts, SCAN_OPTIONS))
end

---Finds the shots of one video. By default they come without frames or thumbnails.
---@param path string
---@param opts? moonreel.ScanOptions
---@return moonreel.ScannedShot[]
function media.shots(path, opts)
  opts = options.value("shots", "the options", opts, { "table" })
  local scanner <close> =
    media.scan({ { path = path } }, tables.merge({ size = 0, thumbnail = 0 }, opts))
  local shots = {}
  for event in scanner.next, scanner do
    if event.type == "error" then error(event.message, 0) end
    if event.warning then log.warn("%s", event.warning) end
    if event.type == "shot" then shots[#shots + 1] = event end
  end
  return shots
end

---Encodes an image as JPEG. `size` limits the long side; `quality` is 1 to 100 (85).
---@param image moonreel.Image
---@param opts? {size?: integer, quality?: integer}
---@return string
function media.jpeg(image, opts)
  opts = options.check("jpeg", opts, {
    size = size_rule(LARGEST_SIDE),
    quality = { "integer", default = 85, min = 1, max = 100 },
  })
  return native.jpeg(image, opts.size, opts.quality)
end

---Encodes an image as PNG.
---@param image moonreel.Image
---@return string
function media.png(image)
  return native.png(image)
end

---Decodes the bytes of an image file. `size` limits the long side.
---@param bytes string
---@param opts? {size?: integer}
---@return moonreel.Image
function media.decode(bytes, opts)
  opts = options.check("decode", opts, { size = size_rule(LARGEST_SIDE) })
  return native.decode(bytes, opts.size)
end

---Resamples an image to exactly this size, with an antialiased bicubic filter.
---@param image moonreel.Image
---@param width integer
---@param height integer
---@return moonreel.Image
function media.resize(image, width, height)
  return native.resize(image, width, height)
end

local ASS_ESCAPES = { N = "\n", n = "\n", h = " " }
local ASS_FIELDS_BEFORE_TEXT = "^" .. ("[^,]*,"):rep(8)

---Reads a subtitle track inside a media file, as plain text. `probe` gives the tracks' indices.
---@param path string
---@param index integer
---@return {start: number, stop: number, text: string}[]
function media.subtitles(path, index)
  local cues = native.subtitles(path, index)
  for _, cue in ipairs(cues) do
    local text = cue.text:gsub(ASS_FIELDS_BEFORE_TEXT, ""):gsub("{\\[^{}]*}", "")
    cue.text = text:gsub("\\([Nnh])", ASS_ESCAPES):gsub("\\([{}\\])", "%1")
  end
  return tables.filter(cues, function(cue)
    return cue.text:find("%S")
  end)
end

---Opens a file's sound as a stream of mono samples, `rate` a second (16,000).
---@param path string
---@param opts? {rate?: integer}
---@return moonreel.Sound
function media.sound(path, opts)
  opts = options.check("sound", opts, { rate = { "integer", default = 16000 } })
  return native.sound(path, opts.rate)
end

return media
