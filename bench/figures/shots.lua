-- Precision, recall and F1 of shot detection. A boundary is the first frame of a shot; it is right
-- if it lies within 2 frames of a labelled cut or transition that no other boundary has claimed.
local csv = require("moonreel.util.csv")
local joined = require("bench.joined")
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local TOLERANCE, JOINED_VIDEOS = 2, 60

local function read_truth(folder)
  local truth, columns = {}, { "file", "type", "first_frame", "last_frame" }
  for _, row in csv.open(folder .. "/boundaries.csv", { columns }).rows do
    truth[row.file] = truth[row.file] or {}
    local first, last = tonumber(row.first_frame), tonumber(row.last_frame)
    table.insert(truth[row.file], { type = row.type, first = first, last = last })
  end
  return truth
end

local function claim(transitions, frame)
  for _, transition in ipairs(transitions) do
    local near = frame >= transition.first - TOLERANCE and frame <= transition.last + TOLERANCE
    if near and not transition.found then
      transition.found = true
      return
    end
  end
end

local function measure(name, folder)
  local reported, labelled, right, by_type = 0, 0, 0, {}
  for file, transitions in pairs(read_truth(folder)) do
    local shots = media.shots(folder .. "/" .. file)
    for index = 2, #shots do
      claim(transitions, shots[index].first_frame)
    end
    reported, labelled = reported + #shots - 1, labelled + #transitions
    for _, transition in ipairs(transitions) do
      local counts, found = by_type[transition.type] or { 0, 0 }, transition.found and 1 or 0
      by_type[transition.type], right = { counts[1] + found, counts[2] + 1 }, right + found
    end
  end
  local found = tables.map(tables.keys(by_type), function(type)
    return ("%s %d/%d"):format(type, table.unpack(by_type[type]))
  end)
  local line = "%-16s precision %.3f  recall %.3f  F1 %.3f  found: %s"
  local f1 = 2 * right / (reported + labelled)
  print(line:format(name, right / reported, right / labelled, f1, table.concat(found, ", ")))
end

local data, work = os.getenv("MOONREEL_DATA"), os.getenv("MOONREEL_FIGURES") .. "/joined"
joined.make(data .. "/ucf11-subset", work, JOINED_VIDEOS)
measure("joined (tuning)", work)
measure("shot-boundaries", data .. "/shot-boundaries")
