-- Ordered lists of shots that are read a window at a time. A million scores are never sorted to
-- show the first fifty.
local base = require("moonreel.native.base")
local rank = require("moonreel.native.rank")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

---@class moonreel.ListedRow
---@field id string
---@field score? number
---@field group? string
---@field value? string|integer What to filter by to get the group.
---@field group_size? integer

---@class moonreel.ShotList
---@field total integer
---@field read fun(first: integer, last: integer): moonreel.ListedRow[]
---@field at? integer The rank of the shot that it was made for.

local lists = {}

local FIRST_HEAD, GROWTH = 1000, 4

---Those of the ids that the collection has now.
---@param c moonreel.Collection
---@param ids string[]
---@return string[]
function lists.present(c, ids)
  local items = c:items()
  return tables.filter(ids, function(id)
    return items:position(id)
  end)
end

---@param c moonreel.Collection
---@param ids string[] Of shots that it has.
---@return integer[]
function lists.positions(c, ids)
  local items = c:items()
  return tables.map(ids, function(id)
    return items:position(id)
  end)
end

---1 for each of these shots that the collection has.
---@param c moonreel.Collection
---@param ids string[]
---@return moonreel.Scores
function lists.mask(c, ids)
  local positions = lists.positions(c, lists.present(c, ids))
  return scores.sparse(c:items(), positions, base.filled(#positions, 1, 1))
end

---Scores from a user's function, less any ids that are not shots.
---@param c moonreel.Collection
---@param found moonreel.Scores
---@return moonreel.Scores
function lists.within(c, found)
  return found:items() == c:items() and found or rank.project(found, c:items())
end

---@param total integer
---@param row_at fun(rank: integer): moonreel.ListedRow
---@param at? integer
---@return moonreel.ShotList
function lists.computed(total, row_at, at)
  local function read(first, last)
    local rows = {}
    for place = first, math.min(last, total) do
      rows[#rows + 1] = row_at(place)
    end
    return rows
  end
  return { total = total, read = read, at = at }
end

---@param ids string[]
---@param anchor? string
---@return moonreel.ShotList
function lists.of_ids(ids, anchor)
  return lists.computed(#ids, function(place)
    return { id = ids[place] }
  end, tables.invert(ids)[anchor])
end

---@param found moonreel.Scores
---@param left_out? string[] Different ids.
---@return moonreel.ShotList
function lists.ranked(found, left_out)
  local items, skipped, skips = found:items(), {}, 0
  for _, id in ipairs(left_out or {}) do
    if found:get(id) then
      skipped[items:position(id)], skips = true, skips + 1
    end
  end
  local positions, values, rows = nil, nil, {}
  return lists.computed(#found - skips, function(place)
    if place > #rows then
      positions, values = found:positions(math.max(FIRST_HEAD, GROWTH * place) + skips)
      rows = {}
      for row, position in ipairs(positions:values()) do
        rows[#rows + 1] = not skipped[position] and row or nil
      end
    end
    ---@cast positions moonreel.Matrix
    ---@cast values moonreel.Matrix
    local position = positions:get(rows[place]) --[[@as integer]]
    return { id = items:id(position), score = values:get(rows[place]) }
  end)
end

---Rearranges the head of a list so that each group follows its best shot. Shots of no group come
---after all groups.
---@param list moonreel.ShotList
---@param depth integer
---@param groups_of fun(ids: string[]): table<integer, moonreel.Group>
---@return moonreel.ShotList
function lists.grouped(list, depth, groups_of)
  local head, members, order, loose = list.read(1, depth), {}, {}, {}
  local groups = groups_of(tables.pluck(head, "id"))
  for place, row in ipairs(head) do
    local group = groups[place]
    if group and not members[group.value] then
      members[group.value] = {}
      table.insert(order, group)
    end
    table.insert(group and members[group.value] or loose, row)
  end
  local rows = {}
  for _, group in ipairs(order) do
    local own = members[group.value]
    for _, row in ipairs(own) do
      local about = group.label and { group = group.label, value = group.value, group_size = #own }
      rows[#rows + 1] = tables.merge(row, about)
    end
  end
  tables.extend(rows, loose)
  return lists.computed(list.total, function(place)
    return rows[place] or list.read(place, place)[1]
  end)
end

return lists
