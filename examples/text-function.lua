-- Free-text search over embeddings that were computed elsewhere, with a Lua function for the text.
-- Here the "embedding" of a shot is its mean colour, and the function knows five words.
-- moonreel run examples/text-function.lua DEMO_FOLDER
local mr = require("moonreel")
local files = require("moonreel.util.files")

local scratch = files.temporary_folder()
local c = mr.open(scratch .. "/colours.reel", { create = true })
c:index(arg[1] .. "/footage", { features = {}, whole = true })

local rows, ids = {}, {}
for shot in c:shots() do
  local red, green, blue = mr.media.resize(mr.media.frame(shot.file), 1, 1):pixel(1, 1)
  rows[#rows + 1], ids[#ids + 1] = { red - 128, green - 128, blue - 128 }, shot.id
end
c:import_feature("colour", mr.matrix.new(rows), { ids = ids })

local WORDS = {
  red = { 1, -1, -1 },
  green = { -1, 1, -1 },
  blue = { -1, -1, 1 },
  dark = { -1, -1, -1 },
  bright = { 1, 1, 1 },
}
mr.models.attach(c, "colour", function(text)
  local sum = { 0, 0, 0 }
  for word in text:lower():gmatch("%a+") do
    for axis, value in ipairs(WORDS[word] or {}) do
      sum[axis] = sum[axis] + value
    end
  end
  return sum
end)

print(c:search("something dark and blue", { weights = { transcripts = 0 } }):top(3))
c:close()
files.remove(scratch)
