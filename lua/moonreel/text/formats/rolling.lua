-- Rolling captions show each line again as the next one arrives. A transcript needs it once.
local cues = require("moonreel.text.formats.cues")
local tables = require("moonreel.util.tables")

local rolling = {}

local LARGEST_GAP, MOST_LINES = 0.05, 4
local SHARE_THAT_ROLLS = 0.2

---How many lines at the top of a cue were at the bottom of the one before. A cue of several
---lines always brings a new one, even if the speaker says the same again.
---@param before string[]
---@param lines string[]
---@return integer
local function carried_over(before, lines)
  for count = math.min(#before, #lines == 1 and 1 or #lines - 1, MOST_LINES), 1, -1 do
    local bottom = table.concat(before, "\n", #before - count + 1)
    if bottom == table.concat(lines, "\n", 1, count) then return count end
  end
  return 0
end

---Gives each cue its text. Repeats are dropped only if the file as a whole rolls, so ordinary
---subtitles keep a "No." that follows "No."
---@param list moonreel.Cue[]
---@param shown string[][] The lines of each cue, with markup.
function rolling.set_texts(list, shown)
  local lines, repeats, rolled = {}, {}, 0
  for index, cue in ipairs(list) do
    lines[index] = tables.filter(tables.map(shown[index], cues.without_markup), function(line)
      return line ~= ""
    end)
    local adjoins = index > 1 and cue.start - list[index - 1].stop <= LARGEST_GAP
    repeats[index] = adjoins and carried_over(lines[index - 1], lines[index]) or 0
    if repeats[index] > 0 and #lines[index] > 1 then rolled = rolled + 1 end
  end
  local rolls = rolled > SHARE_THAT_ROLLS * #list
  for index, cue in ipairs(list) do
    cue.text = table.concat(lines[index], " ", rolls and repeats[index] + 1 or 1)
  end
end

return rolling
