-- Measures concept selection against a query-to-concept mapping.
local concept_scores = require("moonreel.search.concept_scores")
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local selection = require("moonreel.search.selection")
local tables = require("moonreel.util.tables")

---@class moonreel.SelectionFigures
---@field id? string The topic.
---@field precision number 0 if nothing was selected.
---@field recall number
---@field f1 number
---@field missed? string[]
---@field wrong? string[]

---The means over the mapping's topics, and each topic's own figures.
---@class moonreel.SelectionReport: moonreel.SelectionFigures
---@field [integer] moonreel.SelectionFigures
local Report = {}

local MEASURES = { "precision", "recall", "f1" }

function Report:__tostring()
  local rows = { { "topic", "precision", "recall", "F1", "missed", "wrong" } }
  for index, figures in ipairs(tables.extend(table.move(self, 1, #self, 1, {}), { self })) do
    local row = tables.map(MEASURES, function(name)
      return ("%.3f"):format(figures[name])
    end)
    table.insert(row, 1, figures.id or "mean")
    row[5], row[6] =
      table.concat(figures.missed or {}, ", "), table.concat(figures.wrong or {}, ", ")
    rows[index + 1] = row
  end
  return format.table(rows)
end

---@param path string
---@return table<string, string[]>
local function read(path)
  local mapping = {}
  for line, row in csv.open(path, { { "topic", "concept" } }, { aliases = { id = "topic" } }).rows do
    if not (row.topic and row.concept) then
      errors.fail("%s:%d: a row needs a topic and a concept", path, line)
    end
    mapping[row.topic] = tables.extend(mapping[row.topic] or {}, { row.concept })
  end
  return mapping
end

---@param names string[]
---@param others string[]
---@return string[]
local function not_among(names, others)
  local is_other = tables.invert(others)
  return tables.filter(tables.keys(tables.invert(names)), function(name)
    return not is_other[name]
  end)
end

---Compares the concepts that are selected for topics with those that a mapping gives them.
---@param c moonreel.Collection
---@param topics string|table
---@param mapping string|table<string, string[]> Names by topic id, or a CSV file of `topic,concept`.
---@param opts? moonreel.SelectionOptions
---@return moonreel.SelectionReport
local function evaluate_selection(c, topics, mapping, opts)
  options.value("evaluate_selection", "the mapping", mapping, { "string|table", required = true })
  local wanted = type(mapping) == "string" and read(mapping) or mapping
  local report = { precision = 0, recall = 0, f1 = 0 }
  for _, topic in ipairs(require("moonreel.eval.topics").from(topics)) do
    local right =
      options.value("evaluate_selection", "a topic's concepts", wanted[topic.id], { "table" })
    if right and right[1] then
      for _, name in ipairs(not_among(right, concept_scores.names(c))) do
        log.warn(
          "topic %s: %s",
          topic.id,
          errors.describe_unknown("concept", name, concept_scores.names(c))
        )
      end
      local chosen = tables.pluck(selection.select(c, topic, opts), "name")
      local own =
        { id = topic.id, missed = not_among(right, chosen), wrong = not_among(chosen, right) }
      local found = #chosen - #own.wrong
      own.precision, own.recall = found / math.max(#chosen, 1), found / (found + #own.missed)
      own.f1 = 2 * found / (2 * found + #own.missed + #own.wrong)
      report[#report + 1] = own
    end
  end
  if #report == 0 then errors.fail("evaluate_selection: the mapping has none of these topics") end
  for _, own in ipairs(report) do
    for _, name in ipairs(MEASURES) do
      report[name] = report[name] + own[name] / #report
    end
  end
  return setmetatable(report, Report)
end

return evaluate_selection
