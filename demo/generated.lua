-- The whole job on generated footage: lua5.4 demo/generated.lua FOLDER [VIDEOS]
local commands = require("commands")
local files = require("moonreel.util.files")
local footage = require("footage")
local mr = require("moonreel")
local write_topics = require("topics")

local folder, videos = arg[1], math.tointeger(tonumber(arg[2] or 18))
local reel, sheet = folder .. "/demo.reel", folder .. "/sheet.html"

print(("Drawing %d short videos with subtitles into %s."):format(videos, folder))
print("This footage is generated, so the figures below say nothing about real video.")
files.remove(reel)
local scenes_of = footage.generate(folder, videos)

commands.run("index", reel, folder .. "/footage")
commands.run("learn", reel, folder .. "/labels.csv")
commands.run("search", reel, "a balloon over the mountains", "--top", "5")

local c <close> = mr.open(reel)
write_topics(folder, c, scenes_of, footage.SHOT_SECONDS)
print("\nComparing the search channels on topics.tsv and qrels.txt:\n")
print(mr.experiment {
  collection = c,
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
  strategies = {
    transcripts = mr.search.transcripts,
    detectors = mr.search.detectors,
    examples = mr.search.examples,
    default = mr.search.default,
  },
  baseline = "transcripts",
})

local query = "a car in the desert"
files.write(
  sheet,
  mr.sheet(c, c:search(query), { title = query .. " (generated footage)", top = 24 })
)
print("\nThe contact sheet is " .. sheet .. ". To go on:")
print("  " .. commands.line("serve", reel))
print("  " .. commands.line("repl", reel))
