-- Visual clusters: k-means on a sample of the compact codes. A shot belongs to its nearest centre,
-- so a list of results is grouped without a pass over the collection.
local base = require("moonreel.native.base")
local codebook = require("moonreel.codebook")
local features = require("moonreel.session.features")
local native = require("moonreel.native.learn")
local scores = require("moonreel.scores")
local significance = require("moonreel.session.significance")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.Clustering
---@field feature moonreel.Feature
---@field centres moonreel.Codebook
---@field members table<integer, string[]> Of the sample, the most central first.
---@field groups table<integer, moonreel.Group> Those that have been labelled.
---@field of_shots? moonreel.Scores Each shot's cluster.

local clusters = {}

local SAMPLE, MOST_CLUSTERS, LABELLED_FROM, BLOCK_ROWS = 10000, 100, 200, 2048

---k-means works on unsigned bytes.
---@param codes moonreel.Matrix
---@return moonreel.Matrix
local function unsigned(codes)
  local ones, offsets = base.filled(1, codes:cols(), 1), base.filled(1, codes:cols(), 128)
  return native.affine(codes:astype("f32"), ones, offsets):astype("u8")
end

---@param c moonreel.Collection
---@return moonreel.Clustering
local function learn(c)
  local feature, items = features.visual(c), c:items()
  local present = feature:positions()
  local sample =
    present:take(base.random(1):sample(present:rows(), math.min(present:rows(), SAMPLE)))
  local rows = unsigned(feature:compact():rows(sample))
  local count = math.min(math.ceil(math.sqrt(present:rows() / 2)), MOST_CLUSTERS)
  local centres = codebook.open(codebook.learn(rows, { words = count, signed = true }))
  local nearest, distances = centres:nearest(rows)
  local members = {}
  for _, row in ipairs(store.smallest(distances:astype("f32"), SAMPLE):values()) do
    ---@cast row integer
    local own = members[nearest:get(row)] or {}
    members[nearest:get(row)] = own
    own[#own + 1] = #own < LABELLED_FROM and items:id(sample:get(row) --[[@as integer]]) or nil
  end
  return { feature = feature, centres = centres, members = members, groups = {} }
end

---@param c moonreel.Collection
---@return moonreel.Clustering
local function clustering(c)
  return c:remember("clusters", function()
    return learn(c)
  end)
end

---@param c moonreel.Collection
---@param known moonreel.Clustering
---@param number integer
---@param shot string Stands for a cluster that none of the sample belongs to.
---@return moonreel.Group
local function group_of(c, known, number, shot)
  if not known.groups[number] then
    local members = known.members[number] or { shot }
    local label = significance.label(c, members) or ("like " .. members[1])
    known.groups[number] = { value = members[1], label = label }
  end
  return known.groups[number]
end

---@param c moonreel.Collection
---@param ids string[]
---@return table<integer, moonreel.Group>
function clusters.groups(c, ids)
  local known, groups = clustering(c), {}
  local codes, indices = features.codes(known.feature, ids)
  for row, number in ipairs(codes and known.centres:nearest(unsigned(codes)):values() or {}) do
    groups[indices[row]] = group_of(c, known, number --[[@as integer]], ids[indices[row]])
  end
  return groups
end

---Assigns every shot, once for each state of the collection.
---@param c moonreel.Collection
---@return moonreel.Scores numbers
function clusters.prepare(c)
  local known = clustering(c)
  if not known.of_shots then
    local compact, parts = known.feature:compact(), {}
    for _, block in ipairs(compact.blocks) do
      for first = 1, block:rows(), BLOCK_ROWS do
        local some = block:slice(first, math.min(first + BLOCK_ROWS - 1, block:rows()))
        parts[#parts + 1] = known.centres:nearest(unsigned(some))
      end
    end
    known.of_shots = scores.sparse(c:items(), compact.positions, base.stack(parts):astype("f32"))
  end
  return known.of_shots
end

---@param c moonreel.Collection
---@param id string Any shot of the cluster.
---@return moonreel.Scores
function clusters.mask(c, id)
  local shot, numbers = c:shot(id), clusters.prepare(c)
  local own = numbers:get(shot.id)
  if not own then error(("%s has no picture, and so no cluster"):format(id), 0) end
  return numbers:eq(own)
end

---@param c moonreel.Collection
---@return {value: string, label: string, size: integer}[]
function clusters.all(c)
  local known, numbers, all = clustering(c), clusters.prepare(c), {}
  for number = 1, #known.centres do
    local inside = numbers:eq(number)
    local size = math.tointeger(inside:total())
    if size > 0 then
      all[#all + 1] = tables.merge(group_of(c, known, number, inside:ids(1)[1]), { size = size })
    end
  end
  table.sort(all, function(a, b)
    return a.size > b.size or a.size == b.size and a.value < b.value
  end)
  return all
end

return clusters
