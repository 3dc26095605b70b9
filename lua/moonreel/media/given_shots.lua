-- Checks a list of shots that the caller supplies, and packs it for the scanner.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")

---A shot in frames (from 0, inclusive) or else in seconds. One list uses one unit.
---@class moonreel.GivenShot
---@field first_frame? integer
---@field last_frame? integer
---@field start? number
---@field stop? number The time at which the next shot may start.
---@field key_frame? integer By default the key frame is in the middle.
---@field key_time? number In place of `key_frame`.

local ROUNDING = 1e-3 -- listed times may overlap by this much

---@param path string
---@param shots moonreel.GivenShot[]
---@return moonreel.Matrix rows Start, stop and key, each followed by 1 if it is in seconds.
return function(path, shots)
  if #shots == 0 then errors.fail("%s: the list of shots is empty", path) end
  local timed = type(shots[1]) == "table" and not (shots[1].first_frame or shots[1][1])
  local rows, reached, slack = {}, 0, timed and ROUNDING or 0
  for index = 1, #shots do
    local where = ("%s: shot %d"):format(path, index)
    local shot = options.value(where, "the shot", shots[index], { "table", required = true })
    local function field(name, type, required, unnamed)
      local rule = { type, min = 0, max = 1 << 31, required = required }
      return options.value(where, name, shot[name] or unnamed, rule)
    end
    local start = timed and field("start", "number", true)
      or field("first_frame", "integer", true, shot[1])
    local stop = timed and field("stop", "number", true)
      or field("last_frame", "integer", true, shot[2]) + 1
    if stop <= start or start < reached - slack then
      errors.fail("%s is backwards, or overlaps the one before", where)
    end
    local key_frame, key_time = field("key_frame", "integer"), field("key_time", "number")
    local key, key_timed = key_frame or key_time, not key_frame
    if key and key_timed == timed and (key < start - slack or key >= stop) then
      errors.fail("%s does not hold its key frame", where)
    end
    local unit = timed and 1 or 0
    rows[index], reached = { start, unit, stop, unit, key or -1, key_timed and 1 or 0 }, stop
  end
  return base.matrix(rows, "f64")
end
