-- Which shots a row of labels refers to.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local label_rows = require("moonreel.concepts.label_rows")
local tables = require("moonreel.util.tables")

---@class moonreel.Listing
---@field package c moonreel.Collection
---@field package by_ending? table<string, moonreel.Video[]>
---@field package by_id table<string|integer, moonreel.Shot>
---@field package shots_by_video table<integer, moonreel.Shot[]>
local Listing = {}
Listing.__index = Listing

---@param c moonreel.Collection
---@return moonreel.Listing
function Listing.new(c)
  return setmetatable({ c = c, by_id = {}, shots_by_video = {} }, Listing)
end

---@param path string
---@return string[]
local function components(path)
  local parts = {}
  for part in path:gmatch("[^/\\]+") do
    if part ~= "." then parts[#parts + 1] = part end
  end
  return parts
end

---@param c moonreel.Collection
---@return table<string, moonreel.Video[]>
local function index_endings(c)
  local by_ending = {}
  for _, video in ipairs(c.db:rows("SELECT number, path, state, problem FROM videos")) do
    local parts = components(video.path)
    for first = 1, #parts do
      local ending = table.concat(parts, "/", first)
      by_ending[ending] = by_ending[ending] or {}
      table.insert(by_ending[ending], video)
    end
  end
  return by_ending
end

---@param file string
---@param where string
---@param folder? string Where paths that lead through `..` or a link start.
---@return moonreel.Video
function Listing:video(file, where, folder)
  self.by_ending = self.by_ending or index_endings(self.c)
  local function ending_in(path)
    return path and self.by_ending[table.concat(components(path), "/")]
  end
  local found = ending_in(file)
    or ending_in(base.realpath(file:find("^/") and file or (folder or ".") .. "/" .. file))
  if not found then
    local namesake = ending_in(files.name((file:gsub("\\", "/"))))
    local fix = namesake and ("did you mean %s?"):format(namesake[1].path)
      or "index it, or remove the row"
    errors.fail("%s: no indexed path ends in '%s'; %s", where, file, fix)
  elseif #found > 1 then
    local problem = "%s: '%s' matches %d files, such as %s and %s; give more of its path"
    errors.fail(problem, where, file, #found, found[1].path, found[2].path)
  end
  ---@cast found table[]
  if found[1].state ~= "indexed" then
    local reason = found[1].problem or "indexing has not finished"
    errors.fail("%s: '%s' is not indexed (%s); index it, or remove the row", where, file, reason)
  end
  return found[1]
end

---The shots that lie mostly within a span, or hold most of it.
---@param shots moonreel.Shot[] In time order.
---@param start number
---@param stop number
---@return moonreel.Shot[]
local function covered(shots, start, stop)
  local found = {}
  for index = tables.first_above(shots, "stop", start), #shots do
    local shot = shots[index]
    if shot.start > stop then break end
    local overlap = math.min(stop, shot.stop) - math.max(start, shot.start)
    if 2 * overlap >= math.min(stop - start, shot.stop - shot.start) then
      found[#found + 1] = shot
    end
  end
  return found
end

---@param row table With `shot`, or with `file` and perhaps `start` and `end`.
---@param where string
---@param folder? string
---@return moonreel.Shot[]
function Listing:shots(row, where, folder)
  if row.shot then
    local shot = self.by_id[row.shot] or self.c:find_shot(row.shot)
    if not shot then errors.fail("%s: %s has no shot '%s'", where, self.c.path, row.shot) end
    self.by_id[row.shot] = shot
    return { shot }
  end
  local number = self:video(row.file, where, folder).number
  self.shots_by_video[number] = self.shots_by_video[number] or self.c:shots_of(number)
  local shots = self.shots_by_video[number]
  local found = covered(shots, label_rows.span(row, where))
  if #found == 0 then
    local length = #shots > 0 and shots[#shots].stop or 0
    errors.fail("%s: no shot lies there; '%s' lasts %.1f seconds", where, row.file, length)
  end
  return found
end

return Listing
