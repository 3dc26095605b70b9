-- Reads one file of a master shot reference, whatever its format.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local mpeg7 = require("moonreel.index.reference.mpeg7")
local tabular = require("moonreel.index.reference.tables")

---It has frames, times or both.
---@class moonreel.ListedShot
---@field id? string
---@field video? string The file that the reference names.
---@field first_frame? number
---@field last_frame? number
---@field start? number
---@field stop? number
---@field key_time? number
---@field where? string Its file and line.

---@class moonreel.ListedVideo
---@field names string[] What its file may be called, likeliest first.
---@field shots moonreel.ListedShot[]

local MAX_BYTES, LAST_FRAME, LAST_SECOND = 512 << 20, (1 << 31) - 2, 1e8
local ONE_FRAME = 0.1 -- seconds, at the lowest usual rate

---@param shot moonreel.ListedShot
---@param where string
local function check(shot, where)
  local first, last, start, stop = shot.first_frame, shot.last_frame, shot.start, shot.stop
  if not (first and last) and not (start and stop) then
    errors.fail("%s: a shot needs its first and last frame, or its start and end", where)
  end
  if first and last then
    shot.first_frame, shot.last_frame = math.tointeger(first), math.tointeger(last)
    local whole = shot.first_frame and shot.last_frame
    if not whole or first < 0 or last < first or last > LAST_FRAME then
      errors.fail("%s: frames %s to %s are not a range of whole numbers", where, first, last)
    end
  else
    shot.first_frame, shot.last_frame = nil, nil
  end
  if
    start
    and stop
    and not (start >= 0 and (stop > start or first and stop == start) and stop <= LAST_SECOND)
  then
    errors.fail("%s: %s to %s is not a range of seconds", where, start, stop)
  end
  if shot.key_time and not (start and stop and shot.key_time >= start and shot.key_time < stop) then
    shot.key_time = nil
  end
  if shot.id and shot.id:find("[%s%c]") then
    errors.fail("%s: the id '%s' has a space, which runs and qrels cannot hold", where, shot.id)
  end
end

---Some references give a boundary frame to both shots; it goes to the later one.
---@param shot moonreel.ListedShot
---@param previous moonreel.ListedShot
---@param where string
local function check_order(shot, previous, where)
  local first = shot.first_frame
  if (first == nil) ~= (previous.first_frame == nil) then
    errors.fail("%s: give frames for all of a video's shots, or for none", where)
  end
  if first and first == previous.last_frame and first > previous.first_frame then
    previous.last_frame = first - 1
  elseif not first and shot.start > previous.start and shot.start > previous.stop - ONE_FRAME then
    previous.stop = math.min(previous.stop, shot.start)
  end
  if first and first <= previous.last_frame or not first and shot.start < previous.stop then
    errors.fail("%s: starts before the shot above it ends; list a video's shots in order", where)
  end
end

---@param path string
---@return string
local function name_of_video(path)
  local stem = files.name(path):gsub("%.gz$", ""):gsub("%.[^.]*$", "")
  return (stem:gsub("%.mp7$", ""):gsub("%-Scenes$", ""))
end

---Shots without ids get TRECVID's: "shot", the file's name, "_" and their number.
---@param path string
---@return moonreel.ListedVideo[]
return function(path)
  local videos, by_name, own_name = {}, {}, name_of_video(path)
  local function add(shot, where)
    local name, first = shot.video or own_name, videos[1] and videos[1].shots[1]
    if first and (first.video == nil) ~= (shot.video == nil) then
      errors.fail("%s: name the file of every shot, or of none; is this row a shot?", where)
    end
    if not by_name[name] then
      by_name[name] = { names = { name }, shots = {} }
      videos[#videos + 1] = by_name[name]
    end
    local shots = by_name[name].shots
    check(shot, where)
    if shots[1] then check_order(shot, shots[#shots], where) end
    local stem = shot.video and name_of_video(name) or own_name
    shot.id = shot.id or ("shot%s_%d"):format(stem:gsub("[%s%c]", "-"), #shots + 1)
    shots[#shots + 1], shot.where = shot, where
  end

  local bytes = base.read_file(path, MAX_BYTES)
  if files.extension(path) == "xml" or files.extension(path) == "mp7" then
    mpeg7(bytes, path, add)
  else
    local text = files.decode(bytes, path)
    if tabular.is_frame_ranges(text) then
      tabular.read_frame_ranges(text, path, add)
    else
      tabular.read_with_header(path, add)
    end
  end
  if #videos == 0 then errors.fail("%s: lists no shots", path) end
  if #videos == 1 then table.insert(videos[1].names, own_name) end
  return videos
end
