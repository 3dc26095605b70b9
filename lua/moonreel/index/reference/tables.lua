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

---@param row table<string, string>
---@param column string
---@param where string
---@return number?
local function number_in(row, column, where)
  local cell = row[column]
  local number = cell and tonumber((cell:gsub("^(%d+),(%d+)$", "%1.%2")))
  if cell and not number then errors.fail("%s: %s is '%s', not a number", where, column, cell) end
  return number
end

---PySceneDetect counts its first frame from 0 or from 1, by version; its end and length agree.
---@param row table<string, string>
---@param where string
---@return moonreel.ListedShot
local function detected_scene(row, where)
  local after, length = number_in(row, "end_frame", where), number_in(row, "length_(frames)", where)
  return {
    first_frame = after and length and after - length,
    last_frame = after and length and after - 1,
    start = number_in(row, "start_time_(seconds)", where),
    stop = number_in(row, "end_time_(seconds)", where),
  }
end

---@param row table<string, string>
---@param where string
---@return moonreel.ListedShot
local function listed_shot(row, where)
  return {
    id = row.shot,
    video = row.file,
    first_frame = number_in(row, "first_frame", where),
    last_frame = number_in(row, "last_frame", where),
    start = number_in(row, "start", where),
    stop = number_in(row, "end", where),
  }
end

---@param path string
---@param add fun(shot: moonreel.ListedShot, where: string)
function tables.read_with_header(path, add)
  local sheet = csv.open(path, LAYOUTS, { aliases = ALIASES })
  local read = sheet.layout == SCENE_DETECT and detected_scene or listed_shot
  for line, row in sheet.rows do
    local where = path .. ":" .. line
    add(read(row, where), where)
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
