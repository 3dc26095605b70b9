-- Imports concept scores that were computed elsewhere. They have no detector, so shots that are
-- added later have no score.
local base = require("moonreel.native.base")
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")
local exchange = require("moonreel.index.exchange")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")
local native = require("moonreel.native.learn")
local npy = require("moonreel.util.npy")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local warn_of_spellings = require("moonreel.index.spellings")

---@class moonreel.ImportScoresOptions
---@field concepts? string|string[] For a matrix: the name of each column, or a file with one a line.
---@field ids? string|string[] For a matrix: the shot of each row (default: the name + `.ids`, or all).
---@field raw? boolean Keeps scores outside 0 to 1 as they are, which spoils a product of concepts.

local OPTIONS = { concepts = { "string|table" }, ids = { "string|table" }, raw = { "boolean" } }
local ALIASES = { shot_id = "shot", id = "shot" }
local LAYOUTS, ONE_SCORE_A_ROW = { { "shot", "concept", "score" }, { "shot" } }, 1
local NOT_CONCEPTS =
  tables.invert { "", "shot", "file", "start", "end", "first_frame", "last_frame" }
local NO_SCORE = tables.invert { "nan", "na", "n/a", "#n/a" }
local ABSENT, ROWS_AT_ONCE = 0 / 0, 4096
local LARGEST_LOGIT = 10 -- far beyond it, stored floats would tie at 1

---@param c moonreel.Collection
---@param row table<string, string>
---@param where string
---@return integer
local function position_in(c, row, where)
  return c:items():position(row.shot or "")
    or error(("%s: %s has no shot '%s'"):format(where, c.path, row.shot or ""), 0)
end

---@param sheet moonreel.CsvTable
---@param row table<string, string>
---@param column string
---@param where string
---@return number
local function score_in(sheet, row, column, where)
  local cell = row[column]
  if not cell or NO_SCORE[cell:lower()] then return ABSENT end
  local score = tonumber(cell) or csv.number(sheet, cell, where .. ": " .. column)
  if math.abs(score) > 1e38 then errors.fail("%s: %s is too large a score", where, score) end
  return score
end

---@param c moonreel.Collection
---@param path string
---@param sheet moonreel.CsvTable
---@return moonreel.NewDetectors[]
local function read_columns(c, path, sheet)
  local keys = tables.filter(tables.keys(sheet.columns), function(name)
    return not NOT_CONCEPTS[name]
  end)
  local blocks, rows, positions, seen = {}, {}, {}, {}
  local function flush()
    if #rows == 0 then return end
    local column = base.matrix(positions, "i32"):transpose()
    blocks[#blocks + 1], rows, positions =
      { scores = base.matrix(rows), positions = column }, {}, {}
  end
  if #keys == 0 then errors.fail("%s: the header names no concept", path) end
  for line, row in sheet.rows do
    local where = path .. ":" .. line
    local position = position_in(c, row, where)
    if seen[position] then errors.fail("%s: %s is listed twice", where, row.shot) end
    positions[#positions + 1], seen[position] = position, true
    rows[#rows + 1] = tables.map(keys, function(key)
      return score_in(sheet, row, key, where)
    end)
    if #rows == ROWS_AT_ONCE then flush() end
  end
  flush()
  local names = tables.map(keys, function(key)
    return sheet.header[sheet.columns[key]]
  end)
  return #blocks > 0 and { { concepts = names, blocks = blocks } } or {}
end

---@param c moonreel.Collection
---@param path string
---@param sheet moonreel.CsvTable
---@return moonreel.NewDetectors[]
local function read_rows(c, path, sheet)
  local by_concept = {}
  for line, row in sheet.rows do
    local where = path .. ":" .. line
    if not row.concept then errors.fail("%s: the row has no concept", where) end
    local scores, position = by_concept[row.concept] or {}, position_in(c, row, where)
    if scores[position] then errors.fail("%s: %s is scored twice", where, row.shot) end
    by_concept[row.concept], scores[position] = scores, score_in(sheet, row, "score", where)
  end
  return tables.map(tables.keys(by_concept), function(name)
    local positions = tables.keys(by_concept[name])
    local scores = tables.map(positions, function(position)
      return by_concept[name][position]
    end)
    local column = base.matrix(positions, "i32"):transpose()
    local block = { scores = base.matrix(scores):transpose(), positions = column }
    return { concepts = { name }, blocks = { block } }
  end)
end

---@param c moonreel.Collection
---@param source string|moonreel.Matrix
---@param opts moonreel.ImportScoresOptions
---@return moonreel.NewDetectors[]
local function read_matrix(c, source, opts)
  local values, positions, where = exchange.rows_and_shots(c, source, opts.ids, npy.load)
  local names = opts.concepts or {}
  if type(names) == "string" then
    local text = files.read_text(names)
    names = {}
    for name in text:gmatch("%S[^\n]*") do
      names[#names + 1] = name:match("^.*%S")
    end
  end
  if #names ~= values:cols() then
    local problem = "%s has %d columns, but %d concepts are named; list them with --concepts"
    errors.fail(problem, where, values:cols(), #names)
  end
  local seen = {}
  for _, name in ipairs(names) do
    options.value("import_scores", "a concept's name", name, { "string" })
    if seen[name] then errors.fail("%s: two columns are named '%s'", where, name) end
    seen[name] = true
  end
  return { { concepts = names, blocks = { { scores = values, positions = positions } } } }
end

---Searches multiply concepts, and two negative scores would make a high one. The order is kept.
---@param sets moonreel.NewDetectors[]
local function make_probabilities(sets)
  local blocks, lowest, highest = {}, 0, 1
  for _, set in ipairs(sets) do
    tables.extend(blocks, set.blocks)
  end
  for _, block in ipairs(blocks) do
    block.scores = block.scores:astype("f32")
    local summary = native.summarise(block.scores)
    for column, low in ipairs(summary.lowest) do
      if low < lowest then lowest = low end
      if summary.highest[column] > highest then highest = summary.highest[column] end
    end
  end
  if lowest == 0 and highest == 1 then return end
  local largest = math.max(highest, -lowest)
  if largest == math.huge then errors.fail("a score is infinite; write NaN for an absent one") end
  local divisor = lowest < 0 and math.max(largest / LARGEST_LOGIT, 1) or highest
  for _, block in ipairs(blocks) do
    local function each(value)
      return base.filled(1, block.scores:cols(), value):values()
    end
    block.scores = lowest < 0 and native.sigmoid(block.scores, each(-1 / divisor), each(0))
      or native.affine(block.scores, each(1 / divisor), each(0))
  end
  local formula = (lowest < 0 and "1 / (1 + exp(-s / %.4g))" or "s / %.4g"):format(divisor)
  log.warn("the scores are not probabilities, and are stored as %s; --raw keeps them", formula)
end

---@param c moonreel.Collection
---@param source string|moonreel.Matrix
---@param opts? moonreel.ImportScoresOptions
---@return string[] names
return function(c, source, opts)
  options.expect("import_scores", "the source", source, "path|Matrix")
  local checked, sets, names = options.check("import_scores", opts, OPTIONS), nil, {}
  return c:change(function()
    if type(source) == "string" and files.extension(source) ~= "npy" then
      local sheet = csv.open(source, LAYOUTS, { aliases = ALIASES })
      sets = (sheet.layout == ONE_SCORE_A_ROW and read_rows or read_columns)(c, source, sheet)
      if #sets == 0 then errors.fail("%s: holds no scores", source) end
    else
      sets = read_matrix(c, source, checked)
    end
    if not checked.raw then make_probabilities(sets) end
    local trained = tables.invert(tables.pluck(
      c.db:rows([[SELECT name FROM concepts
      JOIN detector_sets ON id = detector_set WHERE model_file NOT NULL]]),
      "name"
    ))
    for _, set in ipairs(sets) do
      tables.extend(names, set.concepts)
      set.concepts = tables.map(set.concepts, function(name)
        if name:find("%c") then
          errors.fail("the concept's name %q holds a control character; remove it", name)
        elseif trained[name] then
          errors.fail("%s has a detector named '%s'; give that column another name", c.path, name)
        end
        return { name = name, method = "imported" }
      end)
      c:save_detectors(set)
    end
    warn_of_spellings(names)
    return names
  end)
end
