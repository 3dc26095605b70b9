-- What `learn` measured, and the table that it ends with.
local format = require("moonreel.util.format")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.ConceptReport
---@field name string
---@field method string
---@field positives? integer Training shots.
---@field negatives? integer
---@field ap? number On training shots, each scored from outside its fold.
---@field test_ap? number On the rows whose split is `test`.
---@field chosen? string The parameters, kernels or runs that it uses.

---@class moonreel.LearnReport
---@field concepts moonreel.ConceptReport[]
---@field title? string
---@field seconds? number Processor time, in `compare`. Shared work counts for the first that needs it.
---@field mean_ap? number
---@field accuracy? number Of the top-scoring label, out of fold.
---@field test_mean_ap? number
---@field test_accuracy? number
local Report = {}

---The AP of each concept that has a scored positive.
---@param scores moonreel.Matrix
---@param labels moonreel.Matrix
---@return table<integer, number>
function Report.ap(scores, labels)
  local measured = {}
  for c, ap in ipairs(scores:rows() > 0 and native.ap(scores, labels) or {}) do
    measured[c] = ap == ap and ap or nil
  end
  return measured
end

---How often the top-scoring concept is a positive, over the shots that have one and are judged for
---every concept. A shot without scores counts as wrong.
---@param scores moonreel.Matrix
---@param labels moonreel.Matrix
---@return number?
function Report.top_label_accuracy(scores, labels)
  local right, counted = 0, 0
  for row = 1, labels:cols() > 1 and labels:rows() or 0 do
    local signs, top, highest = labels:row(row), nil, -math.huge
    local kinds = tables.invert(signs)
    for c, score in ipairs(kinds[1] and not kinds[0] and scores:row(row) or {}) do
      if score > highest then
        top, highest = c, score
      end
    end
    counted = counted + (kinds[1] and not kinds[0] and 1 or 0)
    right = right + (signs[top] == 1 and 1 or 0)
  end
  return counted > 0 and right / counted or nil
end

---@param concepts moonreel.ConceptReport[]
---@param field string
---@return number?
local function mean(concepts, field)
  local sum, count = 0, 0
  for _, concept in ipairs(concepts) do
    if concept[field] then
      sum, count = sum + concept[field], count + 1
    end
  end
  return count > 0 and sum / count or nil
end

---@param concepts moonreel.ConceptReport[] They gain their `ap` and `test_ap`.
---@param training {held_out: moonreel.Matrix, separate: moonreel.Matrix, labels: moonreel.Matrix}
---@param test {scores: moonreel.Matrix, labels: moonreel.Matrix}
---@return moonreel.LearnReport
function Report.measure(concepts, training, test)
  local ap, test_ap =
    Report.ap(training.held_out, training.labels), Report.ap(test.scores, test.labels)
  for c, concept in ipairs(concepts) do
    concept.ap, concept.test_ap = ap[c], test_ap[c]
  end
  local report = Report.of(concepts)
  -- The common scale has seen every label. It cannot change an AP, but it could change a top label.
  report.accuracy = report.mean_ap and Report.top_label_accuracy(training.separate, training.labels)
  report.test_accuracy = Report.top_label_accuracy(test.scores, test.labels)
  return report
end

---The report on concepts that have been measured.
---@param concepts moonreel.ConceptReport[]
---@return moonreel.LearnReport
function Report.of(concepts)
  local report = { concepts = concepts }
  report.mean_ap, report.test_mean_ap = mean(concepts, "ap"), mean(concepts, "test_ap")
  return setmetatable(report, Report)
end

function Report:__tostring()
  local rows = {}
  local function add(name, positives, ap, test_ap, chosen)
    local function cell(value)
      return math.type(value) and ("%.3f"):format(value) or value or "-"
    end
    local row = { name, positives, cell(ap), chosen }
    if self.test_mean_ap then table.insert(row, 4, cell(test_ap)) end
    rows[#rows + 1] = row
  end
  add("concept", "positives", "held-out AP", "test AP", "chosen")
  for _, concept in ipairs(self.concepts) do
    add(concept.name, concept.positives or "-", concept.ap, concept.test_ap, concept.chosen or "")
  end
  add("mean", "", self.mean_ap, self.test_mean_ap, "")
  local accuracies = {}
  for _, measured in ipairs { { self.accuracy, "held out" }, { self.test_accuracy, "on test rows" } } do
    accuracies[#accuracies + 1] = measured[1] and ("%.3f %s"):format(measured[1], measured[2])
      or nil
  end
  local text = format.table(rows):gsub(" +\n", "\n"):gsub(" +$", "")
  if #accuracies == 0 then return text end
  return text .. "\naccuracy of the top-scoring label: " .. table.concat(accuracies, ", ")
end

return Report
