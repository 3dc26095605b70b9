-- What results can be filtered and grouped by.
local base = require("moonreel.native.base")
local concept_scores = require("moonreel.search.concept_scores")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local lists = require("moonreel.session.lists")
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.Group
---@field value string|integer What to filter by to get it.
---@field label? string None for a group of one near-duplicate.

---@class moonreel.Attribute
---@field mask fun(s: moonreel.Session, value: any, least?: number): moonreel.Scores
---@field groups fun(s: moonreel.Session, ids: string[]): table<integer, moonreel.Group> By index.

local PRESENT_FROM = 0.5
local TEXT = { "string" }

---@param c moonreel.Collection
---@param column moonreel.Matrix A number for each shot.
---@param wanted integer
---@return moonreel.Scores
local function equal_to(c, column, wanted)
  return scores.dense(c:items(), column:astype("f64")):eq(wanted)
end

---@param c moonreel.Collection
---@param ids string[]
---@return integer[]
local function videos_of(c, ids)
  return store.lookup(c:snapshot().columns.video, lists.positions(c, ids)):values()
end

---@param path string
---@return string
local function last_name(path)
  return path:match("[^/]*$")
end

local concept = {}

function concept.mask(s, name, least)
  return s.collection:concept(name):ge(least or PRESENT_FROM)
end

---A shot goes with its most probable concept, if that is present.
function concept.groups(s, ids)
  local c, groups = s.collection, {}
  local names = concept_scores.names(c)
  if #names == 0 then c:concept("") end -- raises, saying how to get concepts
  if #ids == 0 then return {} end
  for index, row in ipairs(concept_scores.of_shots(c, lists.positions(c, ids)):totable()) do
    local highest, best = PRESENT_FROM, nil
    for column = #row, 1, -1 do
      if row[column] >= highest then
        highest, best = row[column], names[column]
      end
    end
    groups[index] = best and { value = best, label = best }
  end
  return groups
end

local video = {}

function video.mask(s, value)
  local c = s.collection
  local number = type(value) == "string" and c:shot(value).video or value
  if not c.db:value("SELECT 1 FROM videos WHERE number = ?", number) then
    errors.fail("%s has no video %d", c.path, number)
  end
  return equal_to(c, c:snapshot().columns.video, number)
end

function video.groups(s, ids)
  local c = s.collection
  return c.db:reading(tables.map, videos_of(c, ids), function(number)
    local path = c.db:value("SELECT path FROM videos WHERE number = ?", number)
    return { value = number, label = last_name(path) }
  end)
end

---A video's programme is the group that its labels gave it, or else the name of its folder.
---@param c moonreel.Collection
---@return {names: string[], number_of: table<string, integer>, of_video: moonreel.Matrix}
local function programmes(c)
  return c:remember("programmes", function()
    local names, number_of, of_video = {}, {}, { 0 }
    local query = "SELECT number, path, group_name FROM videos ORDER BY number"
    for _, row in ipairs(c.db:rows(query)) do
      local name = row.group_name or last_name(files.parent(row.path))
      number_of[name] = number_of[name] or #names + 1
      names[number_of[name]] = name
      for number = #of_video + 1, row.number do
        of_video[number] = 0
      end
      of_video[row.number] = number_of[name]
    end
    return { names = names, number_of = number_of, of_video = base.matrix(of_video, "i32") }
  end)
end

local programme = {}

function programme.mask(s, name)
  local c = s.collection
  local known = programmes(c)
  local column = store.lookup(known.of_video, c:snapshot().columns.video)
  return equal_to(c, column, errors.lookup("programme", name, known.number_of))
end

function programme.groups(s, ids)
  local known = programmes(s.collection)
  local numbers = store.lookup(known.of_video, videos_of(s.collection, ids))
  return tables.map(numbers:values(), function(number)
    return { value = known.names[number], label = known.names[number] }
  end)
end

local tag = {}

function tag.mask(s, name)
  return lists.mask(s.collection, tables.keys(errors.lookup("tag", name, s.now.tags)))
end

function tag.groups(s, ids)
  return tables.map(ids, function(id)
    local first = s.now:tags_of(id)[1]
    return first and { value = first, label = first }
  end)
end

---Clusters and near-duplicates are named by one of their shots, which stays meaningful when the
---collection grows and they are found anew.
---@param module string
---@return moonreel.Attribute
local function by_example(module)
  return {
    mask = function(s, id)
      return require(module).mask(s.collection, options.value("filter", "value", id, TEXT))
    end,
    groups = function(s, ids)
      return require(module).groups(s.collection, ids)
    end,
  }
end

return {
  ---@type table<string, moonreel.Attribute>
  by_name = {
    concept = concept,
    cluster = by_example("moonreel.session.clusters"),
    duplicates = by_example("moonreel.session.duplicates"),
    video = video,
    programme = programme,
    tag = tag,
  },
}
