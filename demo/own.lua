-- Indexes the user's videos and searches by example: lua5.4 demo/own.lua WORK_FOLDER FOLDER
local base = require("moonreel.native.base")
local commands = require("commands")
local files = require("moonreel.util.files")
local mr = require("moonreel")

local work, videos = arg[1], arg[2]
local source = base.realpath(videos) or videos
local stem = ("%s/%s-%s"):format(work, files.name(source), base.digest(source):sub(1, 6))
local reel, sheet = stem .. ".reel", stem .. ".html"

-- Status 1 may only mean that some files were refused, and the others can still be searched.
local status = commands.try("index", reel, videos)
local opened, c = pcall(mr.open, reel)
if status > 1 or not opened or #c == 0 then os.exit(math.max(status, 1), true) end

local example = c:shot((#c + 1) // 2).id
commands.run("search", reel, "--like", example, "--top", "10")
files.write(sheet, mr.sheet(c, c:like(example), { title = "Shots like " .. example }))
print("\nThe contact sheet is " .. sheet .. ". To go on:")
print("  " .. commands.line("serve", reel))
print("  " .. commands.line("learn", reel, "labels.csv"))
