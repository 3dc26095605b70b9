-- Trains a component of the segmenter from labelled recordings, or stretches of them.
local base = require("moonreel.native.base")
local blocks = require("moonreel.audio.blocks")
local classifier = require("moonreel.audio.classifier")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local label_rows = require("moonreel.concepts.label_rows")
local media = require("moonreel.media")
local tables = require("moonreel.util.tables")

local FRAME_RATE, MOST_FRAMES, MOST_CLASSES = 100, 40000, 1000

---@class moonreel.LabelledSound
---@field path string
---@field label string
---@field start number
---@field stop number
---@field where string

---@param source string|moonreel.LabelRow[]
---@return moonreel.LabelledSound[]
local function read_training_rows(source)
  local rows, folder = {}, type(source) == "string" and files.parent(source)
  for where, row in label_rows.each(source) do
    if not row.file then errors.fail("%s: a row needs a file and a label", where) end
    local label, file = label_rows.name(row.label, where), row.file:gsub("\\", "/")
    local beside = folder and not file:find("^/") and folder .. "/" .. file
    local start, stop = label_rows.span(row, where)
    if label and label_rows.split(row.split, where) ~= "test" then
      local path = beside and (files.kind(beside) or not files.kind(file)) and beside or file
      rows[#rows + 1] =
        { path = path, label = label:lower(), start = start, stop = stop, where = where }
    end
  end
  for index, about in ipairs(media.probe(tables.pluck(rows, "path"))) do
    local row = rows[index]
    if not about.has_audio then
      errors.fail("%s: %s", row.where, about.problem or row.path .. ": it has no sound")
    elseif about.duration > 0 and row.start >= about.duration then
      errors.fail("%s: %s lasts only %.1f seconds", row.where, row.path, about.duration)
    end
    row.stop = math.min(row.stop, about.duration > 0 and about.duration or math.huge)
  end
  return rows
end

---@param component string
---@param classes string[]
local function check_classes(component, classes)
  if #classes < 2 or #classes > MOST_CLASSES then
    local problem = "train: %s needs from 2 to %d different labels to train on, and has %d"
    errors.fail(problem, component, MOST_CLASSES, #classes)
  elseif component == "speech" and not tables.invert(classes)["speech"] then
    local problem = "train: one label of the speech component must be 'speech'; they are %s"
    errors.fail(problem, table.concat(classes, ", "))
  end
end

---Adds the inputs of one file's rows to `parts`, by label.
---@param how table
---@param rows moonreel.LabelledSound[]
---@param every table<string, integer>
---@param parts table<string, moonreel.Matrix[]>
local function gather(how, rows, every, parts)
  local before = 0
  blocks(rows[1].path, false, function(block)
    for _, row in ipairs(rows) do
      local first = math.max(math.floor(row.start * FRAME_RATE + 0.5) - before, 0) + 1
      local last = math.floor(math.min(row.stop * FRAME_RATE + 0.5 - before, block.plp:rows()))
      if first <= last then
        local inputs = classifier.inputs(how, block.plp:slice(first, last), every[row.label])
        table.insert(parts[row.label], inputs)
      end
    end
    before = before + block.plp:rows()
  end)
end

---@param component string
---@param source string|moonreel.LabelRow[]
---@param opts table For the perceptron.
---@return moonreel.AudioClassifier
return function(component, source, opts)
  local seconds, by_file = {}, {}
  for _, row in ipairs(read_training_rows(source)) do
    local length = row.stop < math.huge and row.stop - row.start or 0
    seconds[row.label] = (seconds[row.label] or 0) + length
    by_file[row.path] = tables.extend(by_file[row.path] or {}, { row })
  end
  local classes, every, parts = tables.keys(seconds), {}, {}
  check_classes(component, classes)
  for _, label in ipairs(classes) do
    every[label] = math.max(math.ceil(seconds[label] * FRAME_RATE * #classes / MOST_FRAMES), 1)
    parts[label] = {}
  end
  local how, examples = classifier.components[component], {}
  for _, path in ipairs(tables.keys(by_file)) do
    gather(how, by_file[path], every, parts)
  end
  for _, label in ipairs(classes) do
    examples[label] = parts[label][1] and base.stack(parts[label])
    if not examples[label] or examples[label]:rows() == 0 then
      errors.fail("train: everything labelled '%s' is silent or has no length", label)
    end
  end
  return classifier.fit(how, examples, opts)
end
