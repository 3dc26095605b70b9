-- Reads the frames of a recording of any length, half a minute at a time.
local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local media = require("moonreel.media")
local native = require("moonreel.native.audio")

local RATE, HOP = 16000, 160

-- In frames. A frame's PLP energy depends on the second before and after it.
local BLOCK, MARGIN = 3000, 110

local MFCCS, PLP_CEPSTRA = base.sequence(1, 20), base.sequence(1, 12)
local PLP_SCALE = 100 -- to about the range of MFCCs, which BIC's floor on variances assumes

---Rows are frames of 10 ms.
---@class moonreel.SoundBlock
---@field plp moonreel.Matrix
---@field cepstra? moonreel.Matrix For BIC: 20 MFCCs, of which the first is the volume, and 12 of PLP.

---@param samples moonreel.Matrix
---@param plp moonreel.Matrix
---@return moonreel.Matrix
local function cepstra_of(samples, plp)
  local scaled = learn.blend({ plp }, { PLP_SCALE }, { cols = PLP_CEPSTRA })
  return base.beside { native.frames(samples):columns(MFCCS), scaled }
end

---Calls `take` with each block in turn. Stacked, they equal the features of the whole recording.
---@param path string
---@param with_cepstra boolean
---@param take fun(block: moonreel.SoundBlock, last: boolean)
---@return number seconds The recording's length.
return function(path, with_cepstra, take)
  local sound <close> = media.sound(path, { rate = RATE })
  local samples, skipped, total = base.filled(0, 1, 0), 0, 0
  repeat
    local wanted = (skipped + BLOCK + MARGIN) * HOP - samples:rows()
    local more = sound:read(wanted) or base.filled(0, 1, 0)
    samples, total = base.stack { samples, more }, total + more:rows()
    local last = more:rows() < wanted
    local through = last and samples:rows() // HOP + 1 or skipped + BLOCK
    local plp = native.plp(samples)
    local cepstra = with_cepstra and cepstra_of(samples, plp):slice(skipped + 1, through) or nil
    take({ plp = plp:slice(skipped + 1, through), cepstra = cepstra }, last)
    if not last then
      samples, skipped = samples:slice((through - MARGIN) * HOP + 1, samples:rows()), MARGIN
    end
  until last
  return total / RATE
end
