-- The black-and-white detector (MediaMill 2.7), which needs no training. It reads thumbnails.
local base = require("moonreel.native.base")
local colourfulness = require("moonreel.native.concepts").colourfulness
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local monochrome = {}

-- A chroma of EVEN_AT grey levels gives even odds; the floor stands for coding noise.
local EVEN_AT, FLOOR, STEEPNESS = 2.5, 0.25, 4

-- Coding blurs chroma more than brightness, so both are compared at a coarse scale.
local SIDE = 24

local THUMBNAIL = [[SELECT jpeg FROM thumbnails JOIN shots ON serial = shot
  JOIN videos ON videos.number = video WHERE shot = ? AND kind != 'audio']]

---@param _ moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function monochrome.score(_, shots)
  if not shots.positions then return base.filled(shots.count, 1, 0 / 0) end
  local c = shots.collection
  return base.matrix(
    tables.map(c:snapshot().serials:take(shots.positions):values(), function(serial)
      local jpeg = c.db:value(THUMBNAIL, serial)
      local chroma = jpeg and colourfulness(media.resize(media.decode(jpeg), SIDE, SIDE)) or 0 / 0
      return { STEEPNESS * math.log((EVEN_AT + FLOOR) / (chroma + FLOOR)) }
    end)
  )
end

return monochrome
