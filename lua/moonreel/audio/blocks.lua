-- Reads the frames of a recording of any length, half a minute at a time.
local base = require("moonreel.native.base")
local media = require("moonreel.media")
local native = require("moonreel.native.audio")

local RATE, HOP = 16000, 160

-- In frames. A frame's PLP energy depends on the second before and after it.
local BLOCK, MARGIN = 3000, 110

---Rows are frames of 10 ms.
---@class moonreel.SoundBlock
---@field plp moonreel.Matrix
---@field mfcc? moonreel.Matrix As `mr.audio.frames` gives them.

---Calls `take` with each block in turn. Stacked, they equal the features of the whole recording.
---@param path string
---@param with_mfcc boolean
---@param take fun(block: moonreel.SoundBlock, last: boolean)
---@return number seconds The recording's length.
return function(path, with_mfcc, take)
  local sound <close> = media.sound(path, { rate = RATE })
  local samples, skipped, total = base.filled(0, 1, 0), 0, 0
  repeat
    local wanted = (skipped + BLOCK + MARGIN) * HOP - samples:rows()
    local more = sound:read(wanted) or base.filled(0, 1, 0)
    samples, total = base.stack { samples, more }, total + more:rows()
    local last = more:rows() < wanted
    local through = last and samples:rows() // HOP + 1 or skipped + BLOCK
    take({
      plp = native.plp(samples):slice(skipped + 1, through),
      mfcc = with_mfcc and native.frames(samples):slice(skipped + 1, through) or nil,
    }, last)
    if not last then
      samples, skipped = samples:slice((through - MARGIN) * HOP + 1, samples:rows()), MARGIN
    end
  until last
  return total / RATE
end
