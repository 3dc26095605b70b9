-- The rows and notes of an experiment's output, before any markup.
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local contents = {}

---Rows of text under a header row. The first column holds names, and the others figures.
---@class moonreel.ResultTable
---@field [integer] {[integer]: string, best: table<integer, boolean>?}

---@param value number
---@return string
local function figure(value)
  return ("%.4f"):format(value)
end

---@param p number
---@return string
local function probability(p)
  return p < 0.0001 and "<0.0001" or figure(p)
end

---@param experiment moonreel.Experiment
---@param measure string
---@return moonreel.ResultTable
function contents.summary(experiment, measure)
  local rows, highest = { { "system", measure } }, -math.huge
  if #experiment.systems > 1 then
    tables.extend(rows[1], { "change", "wins", "ties", "losses", "p (rand.)", "p (t)" })
  end
  for _, system in ipairs(experiment.systems) do
    highest = math.max(highest, system.mean[measure])
  end
  for _, system in ipairs(experiment.systems) do
    local versus, mean = system.versus[measure], system.mean[measure]
    local row = { system.name, figure(mean), best = { [2] = mean == highest } }
    if versus then
      tables.extend(row, {
        ("%+.4f"):format(versus.difference),
        tostring(versus.wins),
        tostring(versus.ties),
        tostring(versus.losses),
        (versus.significant and "* " or "") .. probability(versus.p),
        probability(versus.p_t),
      })
    end
    for column = #row + 1, #rows[1] do
      row[column] = ""
    end
    rows[#rows + 1] = row
  end
  return rows
end

---@param topic moonreel.Topic
---@param length integer Most characters.
---@return string
function contents.label(topic, length)
  local text = (topic.id .. " " .. tostring(topic.text)):gsub("%s+", " "):gsub(" $", "")
  if (utf8.len(text) or #text) <= length then return text end
  return text:sub(1, (utf8.len(text) and utf8.offset(text, length - 2) or length - 2) - 1) .. "..."
end

---@param experiment moonreel.Experiment
---@param measure string
---@param label_length integer
---@return moonreel.ResultTable
function contents.per_topic(experiment, measure, label_length)
  local rows =
    { tables.extend({ measure .. " by topic" }, tables.pluck(experiment.systems, "name")) }
  for index, topic in ipairs(experiment.topics) do
    local values = tables.map(experiment.systems, function(system)
      return system.values[measure][index]
    end)
    local row = { contents.label(topic, label_length), best = {} }
    local lowest, highest = math.min(table.unpack(values)), math.max(table.unpack(values))
    for column, value in ipairs(values) do
      row[column + 1], row.best[column + 1] = figure(value), value == highest and value > lowest
    end
    rows[#rows + 1] = row
  end
  return rows
end

---@param experiment moonreel.Experiment
---@param per_topic boolean
---@return moonreel.ResultTable[]
function contents.tables(experiment, per_topic)
  local all = {}
  for _, measure in ipairs(experiment.measures) do
    if per_topic then all[#all + 1] = contents.per_topic(experiment, measure, 44) end
    all[#all + 1] = contents.summary(experiment, measure)
  end
  return all
end

---What a reader needs in order to trust the figures.
---@param experiment moonreel.Experiment
---@return string[] sentences
function contents.notes(experiment)
  local notes = {}
  local function note(text, ...)
    notes[#notes + 1] = text:format(...)
  end
  local left_out =
    { groups = ", without examples and their groups", examples = ", without examples" }
  note(
    "%s to depth %d%s.",
    format.count(#experiment.topics, "topic"),
    experiment.depth,
    left_out[experiment.left_out] or ""
  )
  if #experiment.systems > 1 then
    note(
      "Paired two-sided tests against %s, Holm-corrected; * marks p < %g.",
      experiment.systems[1].name,
      experiment.alpha
    )
  end
  for _, system in ipairs(experiment.systems) do
    if system.folds then note("%s is cross-validated in %d folds.", system.name, #system.folds) end
    if #system.unanswered > 0 then
      local count = format.count(#system.unanswered, "topic")
      note("%s has no answer to %s, counted as zero.", system.name, count)
    end
  end
  return notes
end

local COMPARED =
  { "difference", "wins", "ties", "losses", "p", "p_t", "p_uncorrected", "p_t_uncorrected" }

---@param experiment moonreel.Experiment
---@return (string|number)[][]
function contents.records(experiment)
  local rows = { tables.extend({ "system", "measure", "mean" }, COMPARED) }
  for _, measure in ipairs(experiment.measures) do
    for _, system in ipairs(experiment.systems) do
      local versus = system.versus[measure] or {}
      local compared = tables.map(COMPARED, function(field)
        return versus[field] or ""
      end)
      rows[#rows + 1] = tables.extend({ system.name, measure, system.mean[measure] }, compared)
    end
  end
  return rows
end

---@param experiment moonreel.Experiment
---@return (string|number)[][]
function contents.topic_records(experiment)
  local rows = { { "system", "measure", "topic", "value" } }
  for _, measure in ipairs(experiment.measures) do
    for _, system in ipairs(experiment.systems) do
      for index, topic in ipairs(experiment.topics) do
        rows[#rows + 1] = { system.name, measure, topic.id, system.values[measure][index] }
      end
    end
  end
  return rows
end

return contents
