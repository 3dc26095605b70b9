-- Master shot references as tables: bare frame ranges, V3C's, PySceneDetect's and our own export.
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")

local tables = {}

local LAYOUTS = {
  { "scene_number", "end_frame", "start_time_(seconds)", "end_time_(seconds)" },
  { "first_frame", "last_frame" },
  { "start", "end" },
}
local SCENE_DETECT = 1
local ALIASES = {
  startframe = "first_frame",
  endframe = "last_frame",
  starttime = "start",
  endtime = "end",
  start_time = "start",
  end_time = "end",
  stop = "end",
  id = "shot",
  shot_id = "shot",
  video = "file",
}

---@alias moonreel.NumberInRow fun(column: string): number?

---PySceneDetect counts its first frame from 0 or from 1, by version; its end and length agree.
---@param number moonreel.NumberInRow
---@return moonreel.ListedShot
local function detected_scene(number)
  local after, length = number("end_frame"), number("length_(frames)")
  return {
    first_frame = after and length and after - length,
    last_frame = after and length and after - 1,
    start = number("start_time_(seconds)"),
    stop = number("end_time_(seconds)"),
  }
end

---@param number moonreel.NumberInRow
---@param row table<string, string>
---@return moonreel.ListedShot
local function listed_shot(number, row)
  return {
    id = row.shot,
    video = row.file,
    first_frame = number("first_frame"),
    last_frame = number("last_frame"),
    start = number("start"),
    stop = number("end"),
  }
end

---@param path string
---@param add fun(shot: moonreel.ListedShot, where: string)
function tables.read_with_header(path, add)
  local sheet = csv.open(path, LAYOUTS, { aliases = ALIASES })
  local read = sheet.layout == SCENE_DETECT and detected_scene or listed_shot
  for line, row in sheet.rows do
    local where = path .. ":" .. line
    local function number(column)
      local cell = row[column]
      if cell and column:find("frame") and cell:find("^[1-9]%d?%d?[.,]%d%d%d$") then
        errors.fail("%s: %s is '%s'; write a frame with digits only", where, column, cell)
      end
      return cell and csv.number(sheet, cell, where .. ": " .. column)
    end
    add(read(number, row), where)
  end
end

local RANGE = '^%s*"?(%d+)"?[%s,;|]+"?(%d+)"?[%s,;|]*$'

---Whether some line holds nothing but two whole numbers, and none names the columns.
---@param text string
---@return boolean
function tables.is_frame_ranges(text)
  for line in text:gmatch("[^\n]+") do
    if line:find(RANGE) then return true end
    local words = line:lower()
    local names_start = words:find("start") or words:find("first")
    if names_start and (words:find("end") or words:find("stop")) then return false end
  end
  return false
end

---Lines above the first range are a title. Below it a stray line would shift every later id.
---@param text string
---@param path string
---@param add fun(shot: moonreel.ListedShot, where: string)
function tables.read_frame_ranges(text, path, add)
  local number, started = 0, false
  for line in text:gmatch("[^\n]*") do
    number = number + 1
    local first, last = line:match(RANGE)
    if first then
      started = true
      add({ first_frame = tonumber(first), last_frame = tonumber(last) }, path .. ":" .. number)
    elseif started and line:find('^[%s"]*[%d-]') then
      errors.fail("%s:%d: expected a first and a last frame, such as '0 33'", path, number)
    end
  end
end

return tables
