-- `learn` with default settings on the three labelled sets, the loss of the fast scoring route, and
-- the black-and-white detector. Nothing is stored in the collections.
local Report = require("moonreel.concepts.report")
local base = require("moonreel.native.base")
local datasets = require("bench.datasets")
local mr = require("moonreel")
local native = require("moonreel.native.learn")
local odds = require("moonreel.concepts.odds")
local runs = require("moonreel.concepts.runs")
local score = require("moonreel.concepts.score")
local tables = require("moonreel.util.tables")

local function scores_of(c, detectors, positions)
  return base.stack(tables.pluck(score(c, detectors, positions), "scores"))
end

-- The label sets to train on: the set itself, or one with each numbered fold as the test rows.
local function trials(rows)
  local splits = tonumber(rows[1].split) and tables.invert(tables.pluck(rows, "split"))
    or { test = 1 }
  return tables.map(tables.keys(splits), function(held)
    return tables.map(rows, function(row)
      local split = row.split == held and "test" or "train"
      return { file = row.file, label = row.label, group = row.group, split = split }
    end)
  end)
end

-- Mean AP and accuracy on the test rows by each route, averaged over the trials.
local function routes(c, name)
  local all, means = trials(datasets.rows(name)), { exact = { 0, 0 }, fast = { 0, 0 } }
  for _, labels in ipairs(all) do
    local trained = mr.concepts.train(c, labels, { scoring = "exact" })
    for route, mean in pairs(means) do
      trained.detectors.scoring = route
      local scores = scores_of(c, runs.route_for(trained.detectors, #c), trained.test.positions)
      local ap =
        native.summarise(base.matrix(native.ap(scores, trained.test.labels)):transpose()).mean[1]
      mean[1], mean[2] =
        mean[1] + ap / #all, mean[2] + Report.top_label_accuracy(scores, trained.test.labels) / #all
    end
  end
  return means
end

local function count_black_and_white(c)
  local scores, count = scores_of(c, { kind = "monochrome" }, base.sequence(1, #c)), 0
  for _, probability in ipairs(odds.filled(scores, 0):values()) do
    count = count + (probability > 0.5 and 1 or 0)
  end
  return count
end

for _, name in ipairs(arg[1] and arg or { "scenes15", "flowers17", "ucf11-subset" }) do
  local c <close>, labels = datasets.open(name)
  local means = routes(c, name)
  for _, route in ipairs { "exact", "fast" } do
    print(
      ("%s, %s route: mean AP %.3f, accuracy %.3f"):format(name, route, table.unpack(means[route]))
    )
  end
  if name == "ucf11-subset" then
    local report = mr.concepts.compare(c, labels, { "svm" })[1]
    print(
      ("%s, folds pooled: mean AP %.3f, accuracy %.3f"):format(
        name,
        report.mean_ap,
        report.accuracy
      )
    )
  end
  print(("%s: %d of %d shots black-and-white"):format(name, count_black_and_white(c), #c))
end
