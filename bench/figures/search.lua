-- The search runs on ucf11-subset. Each of the 9 classes is a topic in each of the 5 folds. The
-- detectors and the ten examples come from the other folds, and only the fold's own clips are
-- ranked. A fusion is trained on the topics of the other classes.
local datasets = require("bench.datasets")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local shared = require("moonreel.util.shared")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local NAME, FOLDS, EXAMPLES = "ucf11-subset", 5, 10

local indexed = datasets.open(NAME)
local rows = datasets.shots(indexed, NAME)
local classes = tables.keys(tables.invert(tables.pluck(rows, "label")))
local scratch = files.temporary_folder()

local function collection_without(fold)
  local path, labels = ("%s/%d.reel"):format(scratch, fold), { "file,label,group" }
  assert(os.execute(("cp -r '%s' '%s'"):format(indexed.path:gsub("'", "'\\''"), path)))
  for _, row in ipairs(rows) do
    local line = table.concat({ row.file, row.label, row.group }, ",")
    labels[#labels + 1] = tonumber(row.split) ~= fold and line or nil
  end
  files.write(path .. ".csv", table.concat(labels, "\n"))
  local c = mr.open(path)
  c:learn(path .. ".csv")
  return c
end

local cases, grades = {}, {}
for fold = 1, FOLDS do
  local c, random = collection_without(fold), mr.random(fold)
  for _, class in ipairs(classes) do
    local id, own, without = class .. "-" .. fold, {}, {}
    grades[id] = {}
    for _, row in ipairs(rows) do
      local shot = c:shot(row.position).id
      if tonumber(row.split) == fold then
        grades[id][shot] = row.label == class and 1 or 0
      else
        without[#without + 1], own[#own + 1] = shot, row.label == class and shot or nil
      end
    end
    local examples = tables.map(random:sample(#own, EXAMPLES):values(), function(index)
      return own[index]
    end)
    local topic = { id = id, text = class:gsub("_", " "), examples = examples }
    cases[#cases + 1] = { args = { c, topic }, without = without }
  end
end
local qrels = mr.eval.qrels(grades)

local function run(name, strategy, params, with_text)
  local asked = tables.map(cases, function(case)
    local c, topic = table.unpack(case.args)
    local args = { c, tables.merge(topic, not with_text and { text = "" } or nil) }
    return tables.merge(case, { args = args, judgements = qrels.judgements[topic.id] })
  end)
  local by_case, scores = training.cross_validate(strategy, asked, params, {}, #classes), {}
  for index, case in ipairs(asked) do
    scores[case.args[2].id] = training.run(strategy, case, by_case[index])
  end
  return { name, scores }
end

local STRATEGIES = [[detectors examples nearest model_vectors default weighted_sum learned_rank
  query_classes predictive_rerank rank_all_runs]]

shared.during(function()
  for _, with_text in ipairs { true, false } do
    local runs = {}
    for name in STRATEGIES:gmatch("%S+") do
      runs[#runs + 1] = run(name, mr.search[name], {}, with_text)
    end
    table.insert(
      runs,
      2,
      run("weighted", mr.search.detectors, { selector = "weighted" }, with_text)
    )
    print(with_text and "The class's name and ten examples" or "\nTen examples alone")
    print(mr.experiment { qrels = qrels, runs = runs })
  end
end)
files.remove(scratch)
