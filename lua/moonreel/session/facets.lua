-- What the head of a thread is about, as suggestions for the next query or filter.
local attributes = require("moonreel.session.attributes")
local features = require("moonreel.session.features")
local options = require("moonreel.util.options")
local significance = require("moonreel.session.significance")
local tables = require("moonreel.util.tables")

local LISTED = 8
local DEPTH = { "integer", default = 100, min = 1, max = 10000 }

---@param s moonreel.Session
---@param by string
---@param ids string[]
---@return {value: string|integer, label: string, size: integer}[]
local function largest_groups(s, by, ids)
  local groups, counted, place_of = attributes.by_name[by].groups(s, ids), {}, {}
  for _, index in ipairs(tables.keys(groups)) do
    local group = groups[index]
    place_of[group.value] = place_of[group.value] or #counted + 1
    local own = counted[place_of[group.value]] or tables.merge(group, { size = 0 })
    counted[place_of[group.value]], own.size = own, own.size + 1
  end
  table.sort(counted, function(a, b)
    return a.size > b.size or a.size == b.size and place_of[a.value] < place_of[b.value]
  end)
  return table.move(counted, 1, LISTED, 1, {})
end

---@param s moonreel.Session
---@param thread? string
---@param depth? integer
---@return table
return function(s, thread, depth)
  local c, count = s.collection, options.value("facets", "depth", depth, DEPTH)
  local ids = tables.pluck(s:thread(thread, { count = count }).shots, "id")
  return {
    concepts = significance.concepts(c, ids, LISTED),
    words = significance.words(c, ids, LISTED, s.now.query and s.now.query.text),
    clusters = features.by_strength(c)[1] and largest_groups(s, "cluster", ids) or {},
    videos = largest_groups(s, "video", ids),
  }
end
