-- Carries detectors to another collection in one file, which brings its own codebooks.
-- moonreel run examples/lexicon.lua DEMO_FOLDER
local files = require("moonreel.util.files")
local mr = require("moonreel")

local c, scratch = mr.open(arg[1] .. "/demo.reel"), files.temporary_folder()
c:export_lexicon(scratch .. "/demo.lexicon")

local other = mr.open(scratch .. "/other.reel", { create = true })
other:index(c:videos()[1].path, { features = {} })
local names = other:import_lexicon(scratch .. "/demo.lexicon")
print(names[1])
print(other:concept(names[1]):top(3))

other:close()
files.remove(scratch)
