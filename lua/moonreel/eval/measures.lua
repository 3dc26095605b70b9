-- Turns the names of measures, in trec_eval's syntax, into functions.
local catalogue = require("moonreel.eval.catalogue")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.eval")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local measures = {}

---@class moonreel.Measure
---@field name string As trec_eval prints it.
---@field family moonreel.MeasureFamily
---@field parameters number[]
---@field cutoff? integer No later rank matters.

---@class moonreel.JudgingOptions
---@field depth? integer Ranks that count (default all).
---@field level? integer The lowest grade that is relevant (default 1).
---@field judged_only? boolean Remove unjudged documents from the ranking, after the cut at `depth`.
---@field cap? integer The result size that xinfAP and infNDCG assume (default 1000).
---@field documents? integer The size of the collection, which only `utility` needs.

measures.JUDGING_RULES = {
  depth = { "integer", min = 0 },
  level = { "integer", min = 0, max = 0x7FFFFFFF, default = 1 },
  judged_only = { "boolean", default = false },
  cap = { "integer", min = 1, max = 1e9, default = 1000 },
  documents = { "integer", min = 0, default = 0 },
}

local position_of = tables.invert(tables.pluck(catalogue.families, 1))

---@param name string
---@param separator string
---@return moonreel.MeasureFamily?
local function family_named(name, separator)
  name = catalogue.aliases[name] or name
  return catalogue.families[position_of[catalogue.aliases[name .. separator] or name]]
end

---Splits "P.5,10", "P_10", "P@10" or "iP10" after the longest name of a family.
---@param spec string
---@return moonreel.MeasureFamily family
---@return string? parameters
local function split(spec)
  for length = math.min(#spec, 30), 1, -1 do
    local separator, rest = spec:match("^([._@]?)(.*)", length + 1)
    local family = family_named(spec:sub(1, length), separator)
    if family and length == #spec then return family end
    if family and (separator ~= "" or family.label) and rest:find("^p?[%d.=-]") then
      if not family.takes then
        errors.fail("measure '%s': %s takes no parameters", spec, family[1])
      end
      return family, rest
    end
  end
  local known = tables.merge(position_of, catalogue.sets)
  error(errors.describe_unknown("measure", spec:match("^(%D+)[._@]%d") or spec, known), 0)
end

---@param spec string
---@param text string
---@param low number
---@param high number
---@return number
local function number_in(spec, text, low, high)
  local number = tonumber(text)
  if number and number >= low and number <= high then return number end
  error(("measure '%s': '%s' is not a number from %g to %g"):format(spec, text, low, high), 0)
end

local LARGEST = 1e9

---"1=3,2=9" gives grades their gains. "p=0.8" replaces the persistence that heads `defaults`.
---@param spec string
---@param family moonreel.MeasureFamily
---@param text string
---@return number[]
local function parse_gains(spec, family, text)
  local parameters = tables.extend({}, family.defaults or {})
  for pair in text:gmatch("[^,]+") do
    local grade, gain = pair:match("^(%d+)=(.*)")
    if grade then
      tables.extend(parameters, { tonumber(grade), number_in(spec, gain, -LARGEST, LARGEST) })
    elseif family.defaults and pair:find("^p=") then
      parameters[1] = number_in(spec, pair:sub(3), 0, 1)
    else
      local hint = family.defaults and "p=0.8" or "ndcg_cut.10 for a cutoff"
      errors.fail("measure '%s': '%s' is not grade=gain (write %s)", spec, pair, hint)
    end
  end
  return parameters
end

---@param spec string
---@param family moonreel.MeasureFamily
---@param text string
---@return number[]
local function parse_numbers(spec, family, text)
  local is_recall = tostring(family[2]):find("interpolated")
  local low = (family.takes == "cutoffs" or not family[2]) and 1
    or family[2] == "utility" and -LARGEST
    or 0
  local numbers = {}
  for word in text:gmatch("[^,]+") do
    numbers[#numbers + 1] = number_in(spec, word, low, is_recall and 1 or LARGEST)
  end
  if family.takes == "numbers" and not is_recall and #numbers ~= #family.defaults then
    errors.fail("measure '%s': expected %d numbers, got %d", spec, #family.defaults, #numbers)
  end
  return numbers
end

---The measures that a name stands for, such as three for "P.5,10,20".
---@param spec string
---@return moonreel.Measure[]
function measures.expand(spec)
  if catalogue.sets[spec] then return measures.select(catalogue.sets[spec]) end
  local family, text = split(spec)
  local parse = family.takes == "gains" and parse_gains or parse_numbers
  local parameters = text and parse(spec, family, text) or family.defaults or {}
  if #parameters == 0 or family.takes == "gains" or family.takes == "numbers" then
    local name = text and family[1] .. "_" .. text or family[1]
    return { { name = name, family = family, parameters = parameters } }
  end
  return tables.map(parameters, function(number)
    local cutoff = family.takes == "cutoffs" and math.floor(number) or nil
    local name = (family.label or cutoff and "%s_%d" or "%s_%.2f"):format(
      family[1],
      cutoff or number
    )
    return { name = name, family = family, parameters = { cutoff or number }, cutoff = cutoff }
  end)
end

---The measures of several names, in trec_eval's order. A family that is named replaces the same
---family within a set such as "all_trec".
---@param specs string[]
---@return moonreel.Measure[]
function measures.select(specs)
  local by_name, named = {}, {}
  for _, is_set in ipairs { false, true } do
    for _, spec in ipairs(specs) do
      options.value("measures", "a name", spec, { "string" })
      for _, measure in
        ipairs((catalogue.sets[spec] ~= nil) == is_set and measures.expand(spec) or {})
      do
        if not (is_set and named[measure.family]) then by_name[measure.name] = measure end
        named[measure.family] = named[measure.family] or not is_set
      end
    end
  end
  local selected = tables.map(tables.keys(by_name), function(name)
    return by_name[name]
  end)
  table.sort(selected, function(a, b)
    if a.family ~= b.family then return position_of[a.family[1]] < position_of[b.family[1]] end
    local first, second = a.parameters[1] or 0, b.parameters[1] or 0
    return first < second or first == second and a.name < b.name
  end)
  return selected
end

---The one measure of that name, which gives each topic a number.
---@param spec string
---@return moonreel.Measure
function measures.single(spec)
  local found =
    measures.expand(options.value("measure", "the name", spec, { "string", required = true }))
  if #found > 1 then
    errors.fail(
      "'%s' is %d measures; name one, such as '%s'",
      spec,
      #found,
      found[#found // 2 + 1].name
    )
  elseif not found[1].family[2] or found[1].family.summary == "geometric" then
    errors.fail("the measure '%s' has no number for a single topic", spec)
  end
  return found[1]
end

---One character for each of the first ranks: the grade, `.` if unjudged, `-` if not pooled.
---@param judged moonreel.Judged
---@param length number
---@return string
local function relevance_string(judged, length)
  local marks = tables.map(judged:grades(math.floor(length)), function(grade)
    return grade > 9 and ">" or grade == -1 and "." or grade == -2 and "-" or grade
  end)
  return "'" .. table.concat(marks) .. "'"
end

---@param measure moonreel.Measure
---@param judged moonreel.Judged
---@param documents? integer
---@return any value A number, but text for `relstring`.
function measures.value(measure, judged, documents)
  local formula, parameters = measure.family[2], measure.parameters
  if not formula then return relevance_string(judged, parameters[1]) end
  if formula == "utility" then parameters = tables.merge(parameters, { [5] = documents or 0 }) end
  return judged:measure(formula, parameters)
end

---A measure as a function of Scores and one topic's judgements. Names are those that trec_eval
---prints, such as `map`, `P_10` and `ndcg_cut_10`; `AP`, `P@10` and `nDCG@10` work too.
---Nil in place of the Scores is an empty ranking.
---@param name string
---@param opts? moonreel.JudgingOptions
---@return fun(scores: moonreel.Scores?, judgements: moonreel.Judgements): number
function measures.measure(name, opts)
  local measure = measures.single(name)
  local judging = options.check("measure", opts, measures.JUDGING_RULES)
  local cutoff = measure.cutoff
  if cutoff and not judging.judged_only then
    judging.depth = math.min(judging.depth or cutoff, cutoff)
  end
  return function(scores, judgements)
    return measures.value(measure, native.judge(judgements, scores, judging), judging.documents)
  end
end

return measures
