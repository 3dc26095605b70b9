-- The figures of doc/audio.md: sound events, the segmenter's components, and the audio kernel.
local datasets = require("bench.datasets")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local sounds = require("spec.support.sounds")
local speakers = require("bench.speakers")
local tables = require("moonreel.util.tables")

local RATE, SPEAKERS = 16000, "librispeech-gender"

local scratch = files.temporary_folder()
mr.log(function() end)

local function report(what, value)
  print(("%-66s %s"):format(what, math.type(value) and ("%.3f"):format(value) or value))
end

local function in_split(name, split)
  return tables.filter(datasets.rows(name), function(row)
    return row.split == split
  end)
end

local function indexed(name, paths, opts)
  local c = mr.open(("%s/%s.reel"):format(scratch, name), { create = true })
  c:index(paths, opts)
  return c
end

local function events()
  local folder = datasets.folder("esc10")
  for _, feature in ipairs { "audio", "audio-windows" } do
    local c <close> =
      indexed(feature, folder, feature ~= "audio" and { features = { feature } } or nil)
    local learnt = c:learn(folder .. "/labels.csv")
    report("esc10, " .. feature .. ": accuracy over the five folds", learnt.accuracy)
    report("esc10, " .. feature .. ": mean AP", learnt.mean_ap)
  end
end

local function events_in_videos()
  local c <close> = mr.open(scratch .. "/audio.reel")
  local labels, held = {}, in_split("esc10", "5")
  for _, row in ipairs(datasets.rows("esc10")) do
    labels[#labels + 1] = row.split ~= "5"
        and { file = row.path, label = row.label, group = row.group }
      or nil
  end
  c:learn(labels)
  c:export_lexicon(scratch .. "/events.lexicon")
  local tracks = tables.map(held, function(row)
    return native.blend({ sounds.read(row.path) }, { 0.25 })
  end)
  local paths = sounds.videos(scratch .. "/videos", tracks, 5)
  local videos <close> = indexed("videos", paths, { features = {}, whole = true })
  local names, right = videos:import_lexicon(scratch .. "/events.lexicon"), 0
  for position, row in ipairs(held) do
    local id, beaten = videos:shot(position).id, false
    for _, name in ipairs(names) do
      beaten = beaten or videos:concept(name):get(id) > videos:concept(row.label):get(id)
    end
    right = right + (beaten and 0 or 1)
  end
  report("esc10, fold 5 as AAC in videos, 12 dB quieter, by lexicon: accuracy", right / #held)
end

local function accuracy(segmenter, component, rows)
  return #tables.filter(rows, function(row)
    return segmenter:classify(row.path)[component] == row.label
  end) / #rows
end

local function perceptron(name, component)
  local segmenter = mr.audio.train { [component] = datasets.folder(name) .. "/labels.csv" }
  report(name .. ": accuracy on test files", accuracy(segmenter, component, in_split(name, "test")))
  return segmenter
end

local function identity()
  local labels, tests = {}, {}
  for index, row in ipairs(in_split(SPEAKERS, "test")) do
    local path = ("%s/%s.wav"):format(scratch, row.group)
    labels[index] = { file = row.path, label = row.group, ["end"] = 5 }
    tests[index] =
      { path = sounds.write(path, sounds.read(row.path):slice(5 * RATE + 1)), label = row.group }
  end
  local segmenter = mr.audio.train { speaker = labels }
  report(
    "40 speakers, learnt from 5 s, named from the next 3 s: accuracy",
    accuracy(segmenter, "speaker", tests)
  )
end

local function joined(segmenter)
  local paths, path = tables.pluck(in_split(SPEAKERS, "test"), "path"), scratch .. "/joined.wav"
  local function measure(what, shortest, twice, count, segment)
    local counts = {}
    for seed = 1, 3 do
      count(counts, speakers.join(path, paths, mr.random(seed), shortest, twice), segment(path))
    end
    report(
      what,
      ("%.3f (precision %.3f, recall %.3f)"):format(counts.f1, counts.precision, counts.recall)
    )
  end
  measure("speaker changes, turns of 8 s: F1", 8, false, speakers.count_changes, mr.audio.segment)
  measure(
    "speaker changes, turns of 2 to 8 s: F1",
    2,
    false,
    speakers.count_changes,
    mr.audio.segment
  )
  measure(
    "clusters of 40 speakers, two turns each: F1 of pairs",
    3,
    true,
    speakers.count_pairs,
    function()
      return segmenter:segment(path)
    end
  )
end

local function kernel_weights()
  local labels = sounds.hum_videos(scratch .. "/hums", 40)
  local c <close> = indexed("hums", scratch .. "/hums", { whole = true })
  local learnt =
    c:learn(labels, dofile(files.parent(arg[0]) .. "/../../scripts/runs/mediamill-jack.lua"))
  report("generated clips, Jack: mean AP", learnt.mean_ap)
  report("generated clips, Jack: weights", learnt.concepts[1].chosen)
  report(
    "generated clips, pictures alone: mean AP",
    c:learn(labels, { method = "mkfda", features = "visual" }).mean_ap
  )
end

events()
events_in_videos()
perceptron("gtzan-music-speech", "speech")
joined(perceptron(SPEAKERS, "gender"))
identity()
kernel_weights()
files.remove(scratch)
