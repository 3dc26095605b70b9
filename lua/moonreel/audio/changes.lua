-- Acoustic change detection on a recording of any length, with about a minute of it in memory.
local base = require("moonreel.native.base")
local blocks = require("moonreel.audio.blocks")
local native = require("moonreel.native.audio")

local FRAME_RATE, SHORTEST, ENERGY_COLUMN = 100, 100, 13

-- In frames. A change is judged with at least LOOKAHEAD after it, and HISTORY before it.
local LOOKAHEAD, HISTORY = 500, 1500

---@param block moonreel.SoundBlock
---@param first integer
---@param last integer
---@return moonreel.SoundBlock
local function part_of(block, first, last)
  return { plp = block.plp:slice(first, last), cepstra = block.cepstra:slice(first, last) }
end

---Passes a recording to `take` in pieces, each with the time of the change that ends it, if one
---does. The end of the recording counts as a change.
---@param path string
---@param penalty number
---@param take fun(piece: moonreel.SoundBlock, stop?: number)
return function(path, penalty, take)
  ---@type table, integer
  local held, before = {}, 0
  local seconds = blocks(path, true, function(block, last)
    for name, values in pairs(block) do
      held[name] = held[name] and base.stack { held[name], values } or values
    end
    local count, done = held.plp:rows(), 0
    local levels = held.plp:columns { ENERGY_COLUMN }
    for _, change in ipairs(native.changes(held.cepstra, levels, penalty, SHORTEST)) do
      if last or change <= count - LOOKAHEAD then
        take(part_of(held, done + 1, change), (before + change) / FRAME_RATE)
        done = change
      end
    end
    local settled = count - LOOKAHEAD - HISTORY
    if settled > done then
      take(part_of(held, done + 1, settled))
      done = settled
    end
    held, before = part_of(held, done + 1, count), before + done
  end)
  take(held, seconds)
end
