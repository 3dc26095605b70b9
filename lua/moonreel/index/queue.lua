-- Collects shots, across videos, until there are enough frames to keep every core busy.
local base = require("moonreel.native.base")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local FRAMES_PER_THREAD, FEWEST_FRAMES = 4, 16

---@class moonreel.EncodingQueue
---@field sizes integer[] The working resolutions that its features need.
---@field extra_frames integer The most that any of them needs.
---@field package groups table[]
---@field package shots {slot: integer, video: integer, frames: table<integer, moonreel.Image[]>}[]
---@field package frames integer
local Queue = {}
Queue.__index = Queue

---@param features moonreel.Feature[]
---@return moonreel.EncodingQueue
function Queue.new(features)
  local queue, sizes = { groups = {}, shots = {}, frames = 0, extra_frames = 0 }, {}
  for index, group in ipairs(recipes.group(features, "kind", "size", "extra_frames")) do
    local recipe = group[1].recipe
    queue.groups[index] = { features = group, recipe = recipe, encode = recipes.encoder(group) }
    queue.extra_frames, sizes[recipe.size] = math.max(queue.extra_frames, recipe.extra_frames), true
  end
  queue.sizes = tables.keys(sizes)
  return setmetatable(queue, Queue)
end

---@param slot integer
---@param video integer
---@param frames table<integer, moonreel.Image[]> By size.
function Queue:add(slot, video, frames)
  self.shots[#self.shots + 1] = { slot = slot, video = video, frames = frames }
  self.frames = self.frames + math.max(#(frames[self.sizes[1]] or {}), 1)
end

---@return boolean
function Queue:is_full()
  return self.frames >= math.max(FRAMES_PER_THREAD * base.threads(), FEWEST_FRAMES)
end

---@param video integer
function Queue:drop_video(video)
  self.shots = tables.filter(self.shots, function(shot)
    return shot.video ~= video
  end)
end

---Encodes what is waiting. If that is interrupted, the batch and the queue are as they were.
---@param batch moonreel.Batch
function Queue:flush(batch)
  local encoded = {}
  for _, group in ipairs(self.groups) do
    local images, slots = {}, {}
    for _, shot in ipairs(self.shots) do
      local frames = shot.frames[group.recipe.size] or {}
      for index = 1, math.min(#frames, 1 + group.recipe.extra_frames) do
        images[#images + 1], slots[#slots + 1] = frames[index], shot.slot
      end
    end
    local column = base.matrix(slots, "i32"):transpose()
    for index, values in ipairs(#images > 0 and group.encode(images) or {}) do
      encoded[#encoded + 1] = { group.features[index].id, values, column }
    end
  end
  base.uninterrupted(function()
    for _, rows in ipairs(encoded) do
      batch:add_rows(table.unpack(rows))
    end
    self.shots, self.frames = {}, 0
  end)
  -- Descriptors and frames are megabytes each; the collector would let far more pile up.
  collectgarbage("step")
end

return Queue
