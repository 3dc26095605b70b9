-- Near-duplicates: shots whose compact codes lie far closer together than those of random shots.
-- They are sought around one shot, or within one list, so no step compares all pairs.
local base = require("moonreel.native.base")
local features = require("moonreel.session.features")
local native = require("moonreel.native.learn")
local scores = require("moonreel.scores")
local store = require("moonreel.native.store")

local duplicates = {}

-- Of the mean squared distance between shots; bench/figures/duplicates.lua measures the choice.
duplicates.CLOSER_THAN = 0.05

local SAMPLE, FIRST_SHORTLIST, GROWTH = 1000, 100, 16

---@param c moonreel.Collection
---@return moonreel.Feature
---@return number mean The mean squared distance, which is twice the summed variance.
function duplicates.yardstick(c)
  local feature = features.visual(c, "thumbnail")
  return feature,
    c:remember("mean squared distance", function()
      local present, variance = feature:positions(), 0
      local some = base.random(1):sample(present:rows(), math.min(present:rows(), SAMPLE))
      local codes = feature:compact():rows(present:take(some)):astype("f32")
      for _, deviation in ipairs(native.summarise(codes).deviation) do
        variance = variance + deviation ^ 2
      end
      return 2 * variance
    end)
end

---1 for a shot and its near-duplicates, and 0 or nothing for the rest.
---@param c moonreel.Collection
---@param id string
---@return moonreel.Scores
function duplicates.mask(c, id)
  local position, feature, mean = c:shot(id).position, duplicates.yardstick(c)
  local code, compact, wanted = features.codes(feature, { id }), feature:compact(), FIRST_SHORTLIST
  if not code then return scores.sparse(c:items(), { position }, { 1 }) end
  while true do
    local rows = store.shortlist(compact.blocks, code, wanted)
    local codes = store.gather(compact.blocks, rows):astype("f32")
    local distances = native.squared_distances(codes, code:astype("f32"))
    local found = scores.sparse(c:items(), compact.positions:take(rows), distances)
    local limit = duplicates.CLOSER_THAN * mean
    local complete = native.summarise(distances).highest[1] > limit
    if complete or rows:rows() == compact.positions:rows() then return found:le(limit) end
    wanted = wanted * GROWTH
  end
end

---Down the list, each shot that is in no group yet starts one, and takes its near-duplicates.
---@param c moonreel.Collection
---@param ids string[]
---@return table<integer, moonreel.Group>
function duplicates.groups(c, ids)
  local feature, mean = duplicates.yardstick(c)
  local codes, indices = features.codes(feature, ids)
  local distances = codes and native.squared_distances(codes:astype("f32"))
  local groups, limit = {}, duplicates.CLOSER_THAN * mean
  for row, leader in ipairs(indices) do
    if distances and not groups[leader] then
      local group, from_leader = { value = ids[leader] }, distances:row(row)
      for other = row + 1, #indices do
        if from_leader[other] <= limit and not groups[indices[other]] then
          groups[indices[other]], group.label = group, "copies of " .. ids[leader]
        end
      end
      groups[leader] = group
    end
  end
  for index, id in ipairs(ids) do
    groups[index] = groups[index] or { value = id }
  end
  return groups
end

return duplicates
