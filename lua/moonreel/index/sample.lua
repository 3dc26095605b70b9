-- A seeded sample of frames from across the manifest.
local base = require("moonreel.native.base")
local tables = require("moonreel.util.tables")

local sample = {}

local SEED = 1
local SECONDS_PER_IMAGE = 5 -- an image, or a very short clip, weighs as much as a typical shot
local MOST_FRAMES_PER_SECOND = 1 -- closer frames add little

local PICTURED =
  " FROM videos WHERE state != 'refused' AND kind IN ('video', 'image') AND pictures != 'none'"
local SECONDS = ("max(duration, %d)"):format(SECONDS_PER_IMAGE)

---How much footage there is to sample from.
---@param c moonreel.Collection
---@return number seconds
function sample.footage(c)
  return c.db:value("SELECT total(" .. SECONDS .. ")" .. PICTURED)
end

---@param c moonreel.Collection
---@param number number The video's.
---@param at number A fraction of its duration.
---@return moonreel.FrameRequest
local function frame_at(c, number, at)
  local video = c.db:row("SELECT * FROM videos WHERE number = ?", number) or {}
  if video.pictures == "key frames" then
    local nearest = [[SELECT path FROM shots JOIN key_frames ON shot = serial WHERE video = ?
      ORDER BY abs(start + stop - 2 * ?), key_frames.number LIMIT 1]]
    return { path = c.db:value(nearest, number, at * video.duration) }
  end
  return { path = video.path, at = video.kind == "video" and at or nil }
end

---Cuts the footage, laid end to end, into `count` equal stretches and draws a frame from each.
---@param c moonreel.Collection
---@param count integer
---@param size integer
---@return moonreel.Image[]
function sample.frames(c, count, size)
  local videos = c.db:column("f64", "SELECT number, " .. SECONDS .. PICTURED .. " ORDER BY number")
  local random, total = base.random(SEED), sample.footage(c)
  count = math.min(count, math.ceil(total * MOST_FRAMES_PER_SECOND))
  local requests, row, passed = {}, 1, 0
  for stretch = 0, count - 1 do
    local moment = (stretch + random:uniform()) * total / count
    while row < videos:rows() and moment >= passed + videos:get(row, 2) do
      row, passed = row + 1, passed + videos:get(row, 2)
    end
    local at = math.min((moment - passed) / videos:get(row, 2), 1)
    local request = frame_at(c, videos:get(row, 1), at)
    if request.at or #requests == 0 or requests[#requests].path ~= request.path then
      requests[#requests + 1] = request
    end
  end
  local frames = require("moonreel.media").frames(requests, { size = size })
  -- A file that cannot be read is reported when its turn to be encoded comes.
  return tables.filter(frames, function(frame)
    return frame
  end)
end

return sample
