-- Turns annotations into label matrices, groups and folds.
local Listing = require("moonreel.concepts.listing")
local add_annotations = require("moonreel.concepts.annotation")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local warn_of_spellings = require("moonreel.index.spellings")

---A CSV file, a list of rows, or a list of those, of which the union is taken.
---@alias moonreel.LabelSource string|moonreel.LabelRow[]|(string|moonreel.LabelRow[])[]

---@class moonreel.LabelledShots
---@field positions moonreel.Matrix Ascending.
---@field labels moonreel.Matrix `i8`, shots x concepts: +1, -1, or 0 for unlabelled.

---@class moonreel.CollectionLabels
---@field names string[] Sorted.
---@field training moonreel.LabelledShots
---@field test moonreel.LabelledShots
---@field groups moonreel.Matrix Of the training shots.
---@field folds? integer[] Of the training shots, if the splits are numbered.
---@field video_groups table<integer, string> For the videos that lie within one named group.

local labels = {}

local MOST_FOLDS, MOST_ENTRIES = 127, 1 << 31

---@param list integer[]
---@param type? moonreel.MatrixType
---@return moonreel.Matrix
function labels.column(list, type)
  type = type or "i32"
  return #list > 0 and base.matrix(list, type):transpose() or base.filled(0, 1, 0, type)
end

---@param shots moonreel.AnnotatedShot[]
---@param names string[]
---@param judged table<string, table<integer, integer>>
---@return moonreel.LabelledShots
local function as_matrices(shots, names, judged)
  local positions = tables.pluck(shots, "position")
  if #positions * #names > MOST_ENTRIES then
    errors.fail("%d shots by %d concepts is too many; learn fewer at a time", #positions, #names)
  end
  local columns = tables.map(names, function(name)
    local signs = tables.map(positions, function(position)
      return judged[name][position] or 0
    end)
    return labels.column(signs, "i8")
  end)
  return { positions = labels.column(positions), labels = base.beside(columns) }
end

---A shot without a group of its own is in its video's.
---@param shots moonreel.AnnotatedShot[]
---@return table<integer, string>
local function settle_groups(shots)
  local of_video = {}
  for _, shot in ipairs(shots) do
    if shot.group then
      local first = of_video[shot.video] == nil
      of_video[shot.video] = (first or of_video[shot.video] == shot.group) and shot.group
    end
  end
  for _, shot in ipairs(shots) do
    shot.group = shot.group or of_video[shot.video] or ("\0video %d"):format(shot.video)
  end
  for video, group in pairs(of_video) do
    of_video[video] = group or nil
  end
  return of_video
end

---@param training moonreel.AnnotatedShot[]
---@return integer[]?
local function numbered_folds(training)
  local numbered = tables.filter(training, function(shot)
    return math.type(shot.split)
  end)
  local numbers = tables.keys(tables.invert(tables.pluck(numbered, "split")))
  if #numbers < 2 then return nil end
  if #numbers > MOST_FOLDS then
    errors.fail("the labels number %d folds; the limit is %d", #numbers, MOST_FOLDS)
  end
  local fold_of, first_of_group = tables.invert(numbers), {}
  return tables.map(training, function(shot)
    if not fold_of[shot.split] then
      local problem = "%s numbers its fold, but %s has none; number all training rows, or none"
      errors.fail(problem, numbered[1].where.split, shot.id)
    end
    local first = first_of_group[shot.group] or shot
    first_of_group[shot.group] = first
    if first.split ~= shot.split then
      local problem = "%s: fold %s splits the group or video that %s puts in fold %s; "
        .. "move it, or tell them apart in a group column"
      errors.fail(problem, shot.where.split, shot.split, first.where.split, first.split)
    end
    return fold_of[shot.split]
  end)
end

---@param training moonreel.AnnotatedShot[]
---@param test moonreel.AnnotatedShot[]
local function warn_of_shared_groups(training, test)
  local trained = tables.invert(tables.pluck(training, "group"))
  local shared = tables.filter(test, function(shot)
    return trained[shot.group]
  end)
  if #shared == 0 then return end
  local problem = "%s: this test shot (one of %d) shares a group or video with training shots, "
    .. "so the test figures are optimistic"
  log.warn(problem, shared[1].where.split, #shared)
end

---@param c moonreel.Collection
---@param source moonreel.LabelSource
---@return moonreel.CollectionLabels
function labels.read(c, source)
  options.value("learn", "the labels", source, { "string|table", required = true })
  local first = type(source) == "table" and source[1]
  local several = type(first) == "string" or type(first) == "table" and first[1] ~= nil
  local all = { listing = Listing.new(c), shots = {}, judged = {} }
  for _, set in
    ipairs(several and source --[[@as table]] or { source })
  do
    add_annotations(all, options.value("learn", "a set of labels", set, { "string|table" }))
  end
  local names, shots, training, test = tables.keys(all.judged), {}, {}, {}
  for index, position in ipairs(tables.keys(all.shots)) do
    shots[index] = all.shots[position]
    table.insert(shots[index].split == "test" and test or training, shots[index])
  end
  local video_groups = settle_groups(shots)
  warn_of_shared_groups(training, test)
  warn_of_spellings(names)
  return {
    names = names,
    training = as_matrices(training, names, all.judged),
    test = as_matrices(test, names, all.judged),
    groups = require("moonreel.learn.input").groups(tables.pluck(training, "group"), #training),
    folds = numbered_folds(training),
    video_groups = video_groups,
  }
end

---How many positives and negatives each concept has.
---@param signs moonreel.Matrix
---@return {positives: integer, negatives: integer}[]
function labels.counts(signs)
  local counts, by_concept = {}, signs:transpose()
  for c = 1, signs:cols() do
    local bytes = by_concept:slice(c, c):bytes()
    local positives, negatives = select(2, bytes:gsub("\1", "")), select(2, bytes:gsub("\255", ""))
    counts[c] = { positives = positives, negatives = negatives }
  end
  return counts
end

return labels
