-- Searches what is said: words, a phrase, and the words that the results suggest.
-- moonreel run examples/transcripts.lua DEMO_FOLDER
local mr = require("moonreel")

local c = mr.open(arg[1] .. "/demo.reel")

for _, hit in ipairs(c:transcript("balloons", { window = 0 }):ranking(3)) do
  print(hit.id, c:said(hit.id))
end
print(c:transcript('"pine trees" at night'):top(5))

for _, suggestion in ipairs(c:text_index():suggest("mountain", 3)) do
  print("also try", suggestion.word)
end
