-- Videos, images and sounds: what a file holds, its frames, its shots and its subtitles.
local given_shots = require("moonreel.media.given_shots")
local log = require("moonreel.util.log")
local native = require("moonreel.native.media")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local media = {}

local WORKING_SIZE, LARGEST_SCANNED, LARGEST_SIDE = 352, 4096, 16384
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
---@field shots? moonreel.GivenShot[] Used in place of detection.
---@field whole? boolean Makes the file one shot, unless `shots` is given.

---@class moonreel.ScanOptions
---@field sizes? integer[] Long sides of the frames, up to 8 of them (`{352}`); may be empty.
---@field thumbnail? integer Long side of the thumbnail (160); 0 for none.
---@field extra_frames? integer Frames besides the key frame, up to 10 (0).

local SCAN_OPTIONS = {
  sizes = { "table", default = { WORKING_SIZE } },
  thumbnail = { "integer", default = 160, min = 0, max = LARGEST_SCANNED },
  extra_frames = { "integer", default = 0, min = 0, max = 10 },
}
local JOB = { shots = { "table" }, whole = { "boolean", default = false } }

---Decodes files in the background, once each, giving their shots with frames and thumbnails.
---@param jobs (string|moonreel.ScanJob)[]
---@param opts? moonreel.ScanOptions
---@return moonreel.Scanner
function media.scan(jobs, opts)
  opts = options.check("scan", opts, SCAN_OPTIONS)
  local paths, shots = paths_of("scan", jobs), {}
  for index, path in ipairs(paths) do
    local job = fields_of("scan", jobs[index], JOB)
    shots[index] = job.shots and given_shots(path, job.shots) or job.whole
  end
  local sizes = tables.map(opts.sizes, function(size)
    return options.value("scan", "a size", size, { "integer", min = 1, max = LARGEST_SCANNED })
  end)
  return native.scan(paths, shots, opts, sizes)
end

---Finds the shots of one video. By default they come without frames or thumbnails.
---@param job string|moonreel.ScanJob
---@param opts? moonreel.ScanOptions
---@return moonreel.ScannedShot[]
function media.shots(job, opts)
  opts = options.value("shots", "the options", opts, { "table" })
  local scanner <close> =
    media.scan({ job or false }, tables.merge({ sizes = {}, thumbnail = 0 }, opts))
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
