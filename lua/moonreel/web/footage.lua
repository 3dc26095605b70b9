-- The routes for pictures and playback. A request names a shot, and the catalogue names the file.
local errors = require("moonreel.util.errors")
local examples = require("moonreel.web.examples")
local files = require("moonreel.util.files")
local media = require("moonreel.media")
local native = require("moonreel.native.media")
local options = require("moonreel.util.options")
local reply = require("moonreel.web.reply")

---@type table<string, fun(c: moonreel.Collection, request: moonreel.Request): moonreel.Response>
local footage = {}

local PIECE_BYTES, CONVERTED_SECONDS, LARGEST_FRAME = 1 << 18, 60, 1920
local CACHED = { ["Cache-Control"] = "private, max-age=600" }

---@param request moonreel.Request
---@param name string
---@param rule moonreel.OptionRule
---@return any
local function number(request, name, rule)
  local text = request.query[name]
  return options.value("request", name, text and (tonumber(text) or text), rule)
end

---@param c moonreel.Collection
---@param request moonreel.Request
---@return table
local function find_shot(c, request)
  local id = request.query.shot or ""
  local query = [[SELECT shots.*, path, kind, detached, duration
    FROM shots JOIN videos ON videos.number = video WHERE id = ?]]
  return c.db:row(query, id) or error(("there is no shot '%s'"):format(id), 0)
end

---@param shot table
---@return string
local function file_of(shot)
  if shot.detached == 1 then errors.fail("%s was imported without its file", shot.id) end
  if files.kind(shot.path) then return shot.path end
  error(shot.path .. " is no longer there; if it has moved, index its new folder", 0)
end

---The JPEGs of shots given one a line, each after its length in four bytes; 0 where there is none.
function footage.thumbnails(c, request)
  local parts, query = {}, "SELECT jpeg FROM thumbnails JOIN shots ON serial = shot WHERE id = ?"
  c.db:reading(function()
    for id in (request.query.shots or ""):gmatch("[^\n]+") do
      parts[#parts + 1] = string.pack("<s4", c.db:value(query, id) or "")
    end
  end)
  return reply.with("application/octet-stream", table.concat(parts))
end

---The frame at the fraction `at` of a shot, or its key frame. Supplied stills stand in for a video.
function footage.frame(c, request)
  local shot, at = find_shot(c, request), number(request, "at", { "number", min = 0, max = 1 })
  local size = number(request, "size", { "integer", default = 640, min = 16, max = LARGEST_FRAME })
  local stills =
    c.db:rows("SELECT path FROM key_frames WHERE shot = ? ORDER BY number", shot.serial)
  local image
  if #stills > 0 and (not at or shot.detached == 1) then
    image = media.frame(stills[math.max(math.ceil((at or 0) * #stills), 1)].path, { size = size })
  else
    local time = not at and shot.key_time or shot.start + (at or 0.5) * (shot.stop - shot.start)
    image = media.frame(file_of(shot), { size = size, time = time })
  end
  return reply.with("image/jpeg", media.jpeg(image), CACHED)
end

function footage.example(c, request)
  local path = examples.find(c, request.query.name) or error("there is no such image", 0)
  return reply.with("image/jpeg", media.jpeg(media.frame(path)), CACHED)
end

---How to play a shot's video.
function footage.playback(c, request)
  local shot = find_shot(c, request)
  local direct = native.browser_type(file_of(shot)) ~= nil
  return reply.json { direct = direct, duration = shot.duration, part = CONVERTED_SECONDS }
end

---The one range that a header asks for. Any other form of it may be ignored (RFC 9110, 14.2).
---@param header string?
---@param size integer
---@return number? first
---@return number last
local function byte_range(header, size)
  local from, to = (header or ""):match("^bytes=(%d*)%-(%d*)$")
  local first, last = tonumber(from), tonumber(to)
  if not first then return last and math.max(size - last, 0), size - 1 end
  if last and last < first then return nil, size - 1 end
  return first, math.min(last or size, size - 1)
end

---The file itself. It is served only while it still is media that a browser plays.
function footage.file(c, request)
  local path = file_of(find_shot(c, request))
  local media_type = native.browser_type(path) or error(path .. " has to be converted", 0)
  local size = files.must(path, require("lfs").attributes(path, "size")) --[[@as integer]]
  local first, last = byte_range(request.headers.range, size)
  if first and first > last then
    return reply.refusal(
      416,
      "that range is past the end",
      { ["Content-Range"] = "bytes */" .. size }
    )
  end
  local file = files.must(path, io.open(path, "rb"))
  file:seek("set", math.tointeger(first) or 0)
  local left = math.tointeger(last - (first or 0) + 1) --[[@as integer]]
  local response = reply.with(media_type, function()
    local piece = left > 0 and file:read(math.min(left, PIECE_BYTES)) or nil
    left = left - #(piece or "")
    return piece
  end, {
    ["Accept-Ranges"] = "bytes",
    ["Content-Range"] = first and ("bytes %d-%d/%d"):format(first, last, size),
  })
  response.status, response.length = first and 206, left
  return response
end

---A minute of the file as WebM, `from` a time or the shot's start.
function footage.converted(c, request)
  local shot = find_shot(c, request)
  local from = number(request, "from", { "number", default = shot.start, min = 0 })
  local stream = native.webm(file_of(shot), from, from + CONVERTED_SECONDS)
  return reply.with("video/webm", function()
    return stream:read()
  end)
end

return footage
