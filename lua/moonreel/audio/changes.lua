-- Acoustic change detection on a recording of any length, with about a minute of it in memory.
local base = require("moonreel.native.base")
local blocks = require("moonreel.audio.blocks")
local classifier = require("moonreel.audio.classifier")
local native = require("moonreel.native.audio")
local tables = require("moonreel.util.tables")

local FRAME_RATE, SHORTEST, LONGEST_PAUSE = 100, 100, 100
local RANGE = 45 -- dB below the nearby peak, where a pause begins

-- In frames. A change is judged with at least LOOKAHEAD after it, and HISTORY before it.
local LOOKAHEAD, HISTORY = 500, 1500

---@param block moonreel.SoundBlock
---@param first integer
---@param last integer
---@return moonreel.SoundBlock
local function part_of(block, first, last)
  return { plp = block.plp:slice(first, last), cepstra = block.cepstra:slice(first, last) }
end

---Pauses are left out, since they sound alike in every voice; a long silence is a segment.
---@param block moonreel.SoundBlock
---@param penalty number
---@return integer[] changes The number of frames before each.
local function changes_in(block, penalty)
  local kept, previous = {}, 0
  local audible = classifier.audible(block.plp, RANGE):values()
  for _, frame in ipairs(tables.extend(audible, { block.plp:rows() + 1 })) do
    for own = frame - previous > LONGEST_PAUSE and previous + 1 or frame, frame do
      kept[#kept + 1] = own
    end
    previous = frame
  end
  kept[#kept] = nil
  return tables.map(native.changes(block.cepstra:take(kept), penalty, SHORTEST), function(count)
    return (kept[count] + kept[count + 1]) // 2
  end)
end

---Passes a recording to `take` in pieces, each with the time of the change that ends it, if one
---does. The end of the recording counts as a change.
---@param path string
---@param penalty number
---@param take fun(piece: moonreel.SoundBlock, stop?: number)
return function(path, penalty, take)
  local held, before = { plp = nil, cepstra = nil }, 0
  local seconds = blocks(path, true, function(block, last)
    for name, values in pairs(block) do
      held[name] = held[name] and base.stack { held[name], values } or values
    end
    local count, done = held.plp:rows(), 0
    for _, change in ipairs(changes_in(held, penalty)) do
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
