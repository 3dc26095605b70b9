-- Accuracy and mean AP with a pretrained model, which MOONREEL_MODEL names (default dinov2-small):
-- default learning on the bag of words, on the model's embedding, and on every feature. A model that
-- takes texts also gets zero-shot detectors from the class names, alone and fused with the words.
local datasets = require("bench.datasets")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local learn = require("moonreel.native.learn")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local wanted = os.getenv("MOONREEL_MODEL") or "dinov2-small"
local added, model = pcall(mr.models.load, wanted)
if not added then return print("skipped: " .. tostring(model)) end

-- A copy of the standard collection, which gains the embedding once.
local function open(name)
  local path = ("%s/%s-standard-%s.reel"):format(
    os.getenv("MOONREEL_FIGURES"),
    name,
    model.info.name
  )
  if not files.kind(path) then
    local standard <close> = datasets.open(name)
    assert(os.execute(("cp -R %s %s"):format(format.shell(standard.path), format.shell(path))))
  end
  local c = mr.open(path)
  c:index(nil, { model = model.info.name })
  return c, datasets.folder(name) .. "/labels.csv"
end

-- Mean AP over the test split or, where the splits are folds, over all shots.
local function mean_ap(rows, names, scores_of)
  local judged = tables.filter(rows, function(row)
    return row.split ~= "train"
  end)
  local total = 0
  for _, name in ipairs(names) do
    local truth = tables.map(judged, function(row)
      return { row.label == name and 1 or -1 }
    end)
    local scores = scores_of(name):column():take(tables.pluck(judged, "position"))
    total = total + learn.ap(scores:astype("f32"), mr.matrix.new(truth, "i8"))[1]
  end
  return ("%.3f"):format(total / #names)
end

for _, name in ipairs { "flowers17", "scenes15", "ucf11-subset" } do
  local c <close>, labels = open(name)
  local rows = datasets.shots(c, name)
  local names = tables.keys(tables.invert(tables.pluck(rows, "label")))
  local results = { { name, "accuracy", "mean AP" } }
  local function concept(label)
    return c:concept(label)
  end
  for _, run in ipairs { { "embedding", "model" }, { "every feature" }, { "words", "words" } } do
    local accuracy = c:learn(labels, { features = run[2] }).test_accuracy
    accuracy = accuracy and ("%.3f"):format(accuracy) or "-"
    results[#results + 1] = { run[1], accuracy, mean_ap(rows, names, concept) }
  end
  if model.info.text then
    mr.concepts.zero_shot(c, names, { prefix = "named ", exclusive = true })
    local function named(label)
      return c:concept("named " .. label)
    end
    local fused = mean_ap(rows, names, function(label)
      return named(label) + concept(label)
    end)
    results[#results + 1] = { "zero-shot", "-", mean_ap(rows, names, named) }
    results[#results + 1] = { "zero-shot + words", "-", fused }
  end
  print(format.table(results))
  io.stdout:flush()
end
