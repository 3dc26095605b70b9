-- Reads one set of annotations: a CSV file, or a list of rows with the same columns.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local label_rows = require("moonreel.concepts.label_rows")
local tables = require("moonreel.util.tables")

---@class moonreel.AnnotatedShot
---@field position integer
---@field id string
---@field video integer
---@field group? string
---@field split? string|integer
---@field where table<string, string> The rows that gave its group and its split.

---What all sets have said so far.
---@class moonreel.Annotations
---@field listing moonreel.Listing
---@field shots table<integer, moonreel.AnnotatedShot> By position.
---@field judged table<string, table<integer, integer>> By concept, then by position: +1 or -1.

local MOST_CONCEPTS = 10000

local JUDGEMENTS = {}
for sign, words in pairs {
  [1] = "p positive y yes true",
  [-1] = "n negative no false",
  [0] = "s skip skipped",
} do
  for word in words:gmatch("%S+") do
    JUDGEMENTS[word] = sign
  end
end

---@param value any
---@param where string
---@return integer sign 0 leaves the shot unlabelled.
local function judgement(value, where)
  if value == nil then return 0 end
  local grade = label_rows.whole_number(value)
  return grade and (grade > 0 and 1 or -1)
    or JUDGEMENTS[tostring(value):lower()]
    or error(("%s: '%s' is not a judgement; write 1 or 0"):format(where, value), 0)
end

---@param all moonreel.Annotations
---@param shot moonreel.Shot
---@param stated {group?: string, split?: string|integer}
---@param where string
local function list_shot(all, shot, stated, where)
  local listed = all.shots[shot.position]
    or { position = shot.position, id = shot.id, video = shot.video, where = {} }
  all.shots[shot.position] = listed
  for field, value in pairs(stated) do
    if listed[field] and listed[field] ~= value then
      local problem = "%s: %s is in %s '%s' here, but in '%s' at %s; keep one"
      errors.fail(problem, where, shot.id, field, value, listed[field], listed.where[field])
    end
    listed[field], listed.where[field] = value, listed.where[field] or where
  end
end

---@param all moonreel.Annotations
---@param source string|moonreel.LabelRow[]
---@return table<string, table<integer, integer>> judged
local function read(all, source)
  local folder = type(source) == "string" and files.parent(source) or nil
  local judged, count, labels, of_listed_files = {}, 0, {}, {}
  for where, row in label_rows.each(source) do
    if not (row.shot or row.file) then
      errors.fail("%s: a row needs a file and a label, or a shot and a concept", where)
    end
    local name = label_rows.name(row.shot and row.concept or row.label, where)
    if row.shot and not name then errors.fail("%s: the concept is missing", where) end
    local sign = row.shot and judgement(row.judgement, where) or 1
    if name and not judged[name] then
      judged[name], count = {}, count + 1
    end
    if count > MOST_CONCEPTS then
      errors.fail("%s: more than %d concepts; is this the right column?", where, MOST_CONCEPTS)
    end
    local stated =
      { group = row.group and tostring(row.group), split = label_rows.split(row.split, where) }
    for _, shot in ipairs(all.listing:shots(row, where, folder)) do
      list_shot(all, shot, stated, where)
      if name and judged[name][shot.position] == -sign then
        errors.fail("%s: an earlier row judges %s the other way for '%s'", where, shot.id, name)
      end
      if name and sign ~= 0 then judged[name][shot.position] = sign end
      if row.file then of_listed_files[shot.position] = true end
    end
    if row.file and name then labels[name] = true end
  end
  for name in pairs(labels) do
    for position in pairs(of_listed_files) do
      judged[name][position] = judged[name][position] or -1
    end
  end
  return judged
end

---Adds a set to the union, in which a shot is a positive if any set says so.
---@param all moonreel.Annotations
---@param source string|moonreel.LabelRow[]
return function(all, source)
  local judged = read(all, source)
  if #tables.keys(judged) == 0 then
    errors.fail("%s: holds no labels", type(source) == "string" and source or "the table")
  end
  for name, signs in pairs(judged) do
    for position, sign in pairs(all.judged[name] or {}) do
      signs[position] = math.max(signs[position] or sign, sign)
    end
    all.judged[name] = signs
  end
end
