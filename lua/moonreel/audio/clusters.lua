-- Speaker clustering (MediaMill 2.4): a speech segment joins the nearest earlier cluster of its
-- gender, if that is near enough by BIC, and otherwise starts one.
local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local native = require("moonreel.native.audio")

-- Frames that either side may count as, so that one threshold suits turns of any length.
local MOST_FRAMES = 500

-- Only the clusters heard most lately are kept, so that time does not grow with their square.
local MOST_CLUSTERS = 500

---@class moonreel.SpeakerClusters
---@field package threshold number
---@field package count integer
---@field package recent {number: integer, gender?: string, moments: moonreel.Matrix}[] Latest last.
local Clusters = {}
Clusters.__index = Clusters

---@param threshold number
---@return moonreel.SpeakerClusters
function Clusters.new(threshold)
  return setmetatable({ threshold = threshold, count = 0, recent = {} }, Clusters)
end

---@param moments moonreel.Matrix Of a segment's voiced frames.
---@param gender? string
---@return integer number Clusters count from 1 as they are first heard.
function Clusters:place(moments, gender)
  local nearest, lowest = nil, self.threshold
  for index, cluster in ipairs(self.recent) do
    local distance = cluster.gender == gender
      and native.bic_distance(cluster.moments, moments, MOST_FRAMES)
    if distance and distance < lowest then
      nearest, lowest = index, distance
    end
  end
  local cluster = nearest and table.remove(self.recent, nearest)
  if cluster then
    local both = base.stack { cluster.moments, moments }
    cluster.moments = learn.product(base.filled(1, 2, 1, "f64"), both)
  else
    self.count = self.count + 1
    cluster = { number = self.count, gender = gender, moments = moments }
  end
  table.insert(self.recent, cluster)
  if #self.recent > MOST_CLUSTERS then table.remove(self.recent, 1) end
  return cluster.number
end

return Clusters
