-- Episode-constrained folds: the examples of one group, such as a video, stay together.
local base = require("moonreel.native.base")
local tables = require("moonreel.util.tables")

local folds = {}

folds.COUNT = 3

---How many examples of one concept each group holds, by class.
---@class moonreel.Tally
---@field labels integer[]
---@field groups number[] The group of each example.
---@field counts table<integer, table<number, integer>> By label, then by group.

---@param labels integer[]
---@param groups number[]
---@return moonreel.Tally
local function tally(labels, groups)
  local counts = { [1] = {}, [-1] = {} }
  for i, label in ipairs(labels) do
    if label ~= 0 then counts[label][groups[i]] = (counts[label][groups[i]] or 0) + 1 end
  end
  return { labels = labels, groups = groups, counts = counts }
end

---@param set table
---@return integer
local function size(set)
  local count = 0
  for _ in pairs(set) do
    count = count + 1
  end
  return count
end

---Where a whole class lies in one group, cuts that group into blocks that share the class evenly.
---@param concept moonreel.Tally
---@return moonreel.Tally
local function cut_lone_groups(concept)
  for _, class in ipairs { 1, -1 } do
    local lone, members = next(concept.counts[class])
    if size(concept.counts[class]) == 1 then
      local groups, seen, blocks = {}, 0, math.min(folds.COUNT, members)
      for i, group in ipairs(concept.groups) do
        if concept.labels[i] == class then seen = seen + 1 end
        local block = math.max(seen - 1, 0) * blocks // members
        groups[i] = group == lone and group + block / (class > 0 and 4 or 16) or group
      end
      concept = tally(concept.labels, groups)
    end
  end
  return concept
end

---Gives each group of a class to the fold that has the fewest of that class so far.
---@param concept moonreel.Tally
---@param class integer
---@param fold_of table<number, integer> By group; filled in.
---@param count integer
local function spread(concept, class, fold_of, count)
  local own, other, loads, waiting = concept.counts[class], concept.counts[-class], {}, {}
  for fold = 1, count do
    loads[fold] = { own = 0, other = 0 }
  end
  local function load(fold, group)
    loads[fold].own = loads[fold].own + (own[group] or 0)
    loads[fold].other = loads[fold].other + (class > 0 and other[group] or 0)
  end
  for group, fold in pairs(fold_of) do
    load(fold, group)
  end
  for group in pairs(own) do
    if not fold_of[group] then waiting[#waiting + 1] = group end
  end
  table.sort(waiting, function(a, b)
    if own[a] ~= own[b] then return own[a] > own[b] end
    if other[a] ~= other[b] then return (other[a] or 0) > (other[b] or 0) end
    return a < b
  end)
  for _, group in ipairs(waiting) do
    local best = 1
    for fold = 2, count do
      local lead = loads[fold].own - loads[best].own
      if lead < 0 or lead == 0 and loads[fold].other < loads[best].other then best = fold end
    end
    fold_of[group] = best
    load(best, group)
  end
end

---One assignment for several concepts, the rarest of which chooses first.
---@param concepts moonreel.Tally[]
---@param count integer
---@return integer[] fold Of each example.
local function assign(concepts, count)
  local fold_of = {}
  for _, class in ipairs { 1, -1 } do
    for _, concept in ipairs(concepts) do
      spread(concept, class, fold_of, count)
    end
  end
  return tables.map(concepts[1].groups, function(group)
    return fold_of[group] or 0
  end)
end

---In how many folds each class lies.
---@param labels integer[]
---@param assignment integer[]
---@return integer positive
---@return integer negative
local function reach(labels, assignment)
  local counts = tally(labels, assignment).counts
  return size(counts[1]), size(counts[-1])
end

---@param columns table<integer, integer[]|false> False for a concept that is never held out.
---@param labels moonreel.Matrix
---@return moonreel.Matrix
local function as_matrix(columns, labels)
  return base.beside(tables.map(columns, function(column)
    if not column then return base.filled(labels:rows(), 1, 0, "i8") end
    return base.matrix(column, "i8"):transpose()
  end))
end

---Assigns folds. Concepts share one assignment wherever it gives each fold some of their positives,
---which lets learners share their work.
---@param labels moonreel.Matrix
---@param groups moonreel.Matrix
---@param most? integer Default: 3.
---@return moonreel.Matrix folds Shaped like the labels; all 0 for a class of one example.
---@return table<integer, true> cut The concepts for which a group had to be cut.
function folds.make(labels, groups, most)
  local group_list, by_concept = groups:values(), labels:transpose()
  local concepts, spans, columns, cut, sharing = {}, {}, {}, {}, {}
  for c = 1, labels:cols() do
    concepts[c] = cut_lone_groups(tally(by_concept:row(c), group_list))
    spans[concepts[c]] = size(concepts[c].counts[1]) + c / (labels:cols() + 1)
    cut[c] = concepts[c].groups ~= group_list or nil
    if not cut[c] then sharing[#sharing + 1] = concepts[c] end
  end
  table.sort(sharing, function(a, b)
    return spans[a] < spans[b]
  end)
  local function fold_count(concept)
    return math.min(most or folds.COUNT, math.floor(spans[concept]))
  end
  local shared = {}
  for c, concept in ipairs(concepts) do
    local count = fold_count(concept)
    local function if_usable(assignment)
      local positive, negative = reach(concept.labels, assignment)
      return positive == count and negative > 1 and assignment
    end
    if count > 1 and not cut[c] and not shared[count] then
      local alike = tables.filter(sharing, function(other)
        return fold_count(other) == count
      end)
      shared[count] = assign(alike, count)
    end
    columns[c] = count > 1
      and (not cut[c] and if_usable(shared[count]) or if_usable(assign({ concept }, count)))
  end
  return as_matrix(columns, labels), cut
end

---The user's folds, for each concept that has both classes in more than one of them.
---@param labels moonreel.Matrix
---@param assignment integer[] From 1 to 127; 0 is never held out.
---@return moonreel.Matrix
function folds.given(labels, assignment)
  local by_concept, columns = labels:transpose(), {}
  for c = 1, labels:cols() do
    local counts, usable = tally(by_concept:row(c), assignment).counts, true
    for _, class in pairs(counts) do
      usable = usable and (class[0] ~= nil or size(class) > 1)
    end
    columns[c] = usable and assignment
  end
  return as_matrix(columns, labels)
end

---@class moonreel.Fold
---@field concepts integer[] Those that share it.
---@field held integer[] The examples held out.
---@field kept integer[] The others.

---Every distinct fold.
---@param matrix moonreel.Matrix
---@return moonreel.Fold[]
function folds.list(matrix)
  local list, sharing, by_concept = {}, {}, matrix:transpose()
  for c = 1, matrix:cols() do
    local key = base.digest(by_concept:slice(c, c))
    if not sharing[key] then
      sharing[key] = {}
      local column = by_concept:row(c)
      for _, number in ipairs(tables.keys(tables.invert(column))) do
        local fold = { concepts = sharing[key], held = {}, kept = {} }
        for i, own in ipairs(column) do
          table.insert(own == number and fold.held or fold.kept, i)
        end
        if number > 0 then list[#list + 1] = fold end
      end
    end
    table.insert(sharing[key], c)
  end
  return list
end

return folds
