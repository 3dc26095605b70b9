-- Collects shots, across videos, until there are enough frames to keep every core busy.
local base = require("moonreel.native.base")
local log = require("moonreel.util.log")
local recipes = require("moonreel.index.recipes")
local tables = require("moonreel.util.tables")

local FRAMES_PER_THREAD, FEWEST_FRAMES = 4, 16
local SECONDS_A_FRAME = 20 -- of sound, for the same work

---@class moonreel.EncodingQueue
---@field sizes integer[] The working resolutions that its features need.
---@field extra_frames integer The most that any of them needs.
---@field package groups table[]
---@field package shots {slot: integer, video: integer, frames: table<integer, moonreel.Image[]>}[]
---@field package frames number
---@field package frames_per_thread integer
---@field package listeners {feature: moonreel.Feature, listen: moonreel.SoundListener}[]
---@field package sounds {path: string, spans: number[][], slots: integer[]}[] Of whole videos.
---@field package open {spans: number[][], slots: integer[]} The latest video's shots so far.
local Queue = {}
Queue.__index = Queue

---@param features moonreel.Feature[]
---@return moonreel.EncodingQueue
function Queue.new(features)
  local queue, sizes = { groups = {}, shots = {}, frames = 0, extra_frames = 0 }, {}
  queue.sounds, queue.open = {}, { spans = {}, slots = {} }
  queue.listeners = tables.map(tables.filter(features, recipes.heard), function(feature)
    return { feature = feature, listen = recipes.listener(feature) }
  end)
  local seen = tables.filter(features, recipes.seen)
  for index, group in ipairs(recipes.group(seen, "kind", "size", "extra_frames")) do
    local recipe = group[1].recipe
    queue.groups[index] = { features = group, recipe = recipe, encode = recipes.encoder(group) }
    queue.extra_frames, sizes[recipe.size] = math.max(queue.extra_frames, recipe.extra_frames), true
  end
  queue.sizes, queue.frames_per_thread = tables.keys(sizes), FRAMES_PER_THREAD
  for _, group in ipairs(queue.groups) do
    local wanted = recipes.kinds[group.recipe.kind].frames_per_thread
    queue.frames_per_thread = math.max(queue.frames_per_thread, wanted or 0)
  end
  return setmetatable(queue, Queue)
end

---@param slot integer
---@param video integer
---@param shot moonreel.ScannedShot
function Queue:add(slot, video, shot)
  local frames = shot.frames_at
  table.insert(self.open.slots, slot)
  table.insert(self.open.spans, { shot.start, shot.stop })
  self.shots[#self.shots + 1] = { slot = slot, video = video, frames = frames }
  self.frames = self.frames + math.max(#(frames[self.sizes[1]] or {}), 1)
end

---Ends the latest video, whose sound can be described now that its shots are known.
---@param path? string Its file, if that has sound.
function Queue:end_video(path)
  local spans = self.open.spans
  if path and self.listeners[1] and spans[1] then
    self.sounds[#self.sounds + 1] = tables.merge(self.open, { path = path })
    self.frames = self.frames + spans[#spans][2] / SECONDS_A_FRAME
  end
  self.open = { spans = {}, slots = {} }
end

---@return boolean
function Queue:is_full()
  return self.frames >= math.max(self.frames_per_thread * base.threads(), FEWEST_FRAMES)
end

---@param video integer
function Queue:drop_video(video)
  self:end_video()
  self.shots = tables.filter(self.shots, function(shot)
    return shot.video ~= video
  end)
end

---@return table[] encoded For each feature its id, its rows and their slots.
function Queue:listen()
  local encoded, slots, warned = {}, {}, {}
  for _, sound in ipairs(self.sounds) do
    tables.extend(slots, sound.slots)
  end
  for _, listener in ipairs(slots[1] and self.listeners or {}) do
    local values, owners, problems = listener.listen(self.sounds)
    warned = tables.merge(warned, problems)
    if values:rows() > 0 then
      local column = base.matrix(slots, "i32"):transpose():take(owners)
      encoded[#encoded + 1] = { listener.feature.id, values, column }
    end
  end
  for _, index in ipairs(tables.keys(warned)) do
    log.warn("%s; it is indexed without its sound", warned[index])
  end
  return encoded
end

---Encodes what is waiting. If that is interrupted, the batch and the queue are as they were.
---@param batch moonreel.Batch
function Queue:flush(batch)
  local encoded = self:listen()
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
    self.shots, self.sounds, self.frames = {}, {}, 0
  end)
  -- Descriptors and frames are megabytes each; the collector would let far more pile up.
  collectgarbage("step")
end

return Queue
