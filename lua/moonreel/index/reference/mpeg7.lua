-- Master shot references in MPEG-7, as TRECVID distributed them until 2018.
local errors = require("moonreel.util.errors")
local parse_xml = require("moonreel.util.xml")

local SECONDS = { D = 86400, H = 3600, M = 60, S = 1 }
local LONGEST_TEXT = 1000 -- bytes; the patterns below are slow on more

---Reads "T00:00:16:4484F30000".
---@param text string
---@return number?
local function time_point(text)
  local hours, minutes, seconds, rest = text:match("T(%d+):(%d+):(%d+)(%S*)")
  if not hours then return nil end
  local count, per_second = rest:match("^:(%d+)F([1-9]%d*)")
  return hours * 3600 + minutes * 60 + seconds + (count and count / per_second or 0)
end

---Reads "PT16S4484N30000F".
---@param text string
---@return number?
local function duration(text)
  if not text:find("^%s*P") then return nil end
  local count, per_second = text:match("(%d+)N([1-9]%d*)F")
  local total = count and count / per_second or 0
  for amount, unit in text:gmatch("(%d+)([DHMS])") do
    total = total + amount * SECONDS[unit]
  end
  return total
end

local FIELDS = {
  MediaTimePoint = { "start", time_point, "T00:00:16:4484F30000" },
  MediaDuration = { "length", duration, "PT16S4484N30000F" },
}

---A segment within a shot marks a key frame; the one whose id ends in `_RKF` represents the shot.
---@param bytes string
---@param path string
---@param add fun(shot: moonreel.ListedShot, where: string)
return function(bytes, path, add)
  local open, text, media = {}, "", nil
  local callbacks = {}

  function callbacks.StartElement(parser, name, attributes)
    text = ""
    if name:match("[^:]*$") ~= "VideoSegment" then return end
    open[#open + 1] = { id = attributes.id, where = path .. ":" .. parser:pos() }
  end

  function callbacks.CharacterData(_, more)
    text = (text .. more):match("^%s*(.*)"):sub(1, LONGEST_TEXT)
  end

  function callbacks.EndElement(parser, qualified)
    local name, segment = qualified:match("[^:]*$"), open[#open]
    local field = segment and FIELDS[name]
    if name == "MediaUri" then
      media = media or text:gsub("^.*[/\\]", ""):match("^[%s:]*([^%s:].*%S)")
    elseif field then
      segment[field[1]] = field[2](text)
        or errors.fail("%s:%d: <%s> should look like %s", path, parser:pos(), name, field[3])
    elseif name == "VideoSegment" then
      open[#open] = nil
      if open[1] and (segment.id or ""):find("_RKF$") then open[1].key_time = segment.start end
      if open[1] then return end
      segment.stop = segment.start and segment.length and segment.start + segment.length
      segment.video = media
      add(segment, segment.where)
    end
  end

  parse_xml(bytes, path, callbacks)
end
