-- The output of trec_eval and of sample_eval, byte for byte.
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local layout = {}

---@param evaluation moonreel.Evaluation
---@param topics string[]
---@param measures moonreel.Measure[]
---@param parts {per_topic: boolean, summary: boolean}
---@param line fun(measure: moonreel.Measure, topic: string?, value: any): string
---@return string
local function lines_of(evaluation, topics, measures, parts, line)
  local lines = {}
  for _, topic in ipairs(parts.per_topic and topics or {}) do
    local values, shown = evaluation.per_topic[topic], format.printable(topic)
    for _, measure in ipairs(measures) do
      if not measure.family.summary_only then
        lines[#lines + 1] = line(measure, shown, values[measure.name])
      end
    end
  end
  for _, measure in ipairs(parts.summary and measures or {}) do
    local value = evaluation.all[measure.name]
    lines[#lines + 1] = value and line(measure, nil, value)
  end
  return table.concat(lines)
end

---@param evaluation moonreel.Evaluation
---@param measures moonreel.Measure[]
---@param parts {per_topic: boolean, summary: boolean}
---@return string
function layout.trec_eval(evaluation, measures, parts)
  return lines_of(evaluation, evaluation.topics, measures, parts, function(measure, topic, value)
    local text = type(value) == "string" and format.printable(value)
      or (measure.family.whole and "%d" or "%6.4f"):format(value)
    return ("%-22s\t%s\t%s\n"):format(measure.name, topic or "all", text)
  end)
end

local SAMPLE_LINES = {
  inum_rel_ret = "%s\t%s\t%14.4f\n",
  inum_rel = "%s\t%s\t%14.4f\n",
  num_ret = "%s\t\t%s\t%9d\n",
  ["iprec@rec"] = "%s\t%s\t\t%6.4f\n",
}

---sample_eval puts topics in numeric order and `num_ret` last, and cuts only its sum at the cap.
---@param evaluation moonreel.Evaluation
---@param measures moonreel.Measure[] With `num_ret` first.
---@param parts {per_topic: boolean, summary: boolean}
---@param cap integer
---@return string
function layout.sample_eval(evaluation, measures, parts, cap)
  local topics, within_cap = tables.extend({}, evaluation.topics), 0
  table.sort(topics, function(a, b)
    local first, second = tonumber(a) or 0, tonumber(b) or 0
    return first < second or first == second and a < b
  end)
  for _, topic in ipairs(topics) do
    within_cap = within_cap + math.min(cap, evaluation.per_topic[topic].num_ret --[[@as number]])
  end
  local ordered = tables.extend({ table.unpack(measures, 2) }, { measures[1] })
  return lines_of(evaluation, topics, ordered, parts, function(measure, topic, value)
    if measure.name == "num_ret" and not topic then value = within_cap end
    local line = SAMPLE_LINES[measure.family[1]] or "%s\t\t%s\t\t%6.4f\n"
    return line:format(measure.name, topic or "all", value)
  end)
end

return layout
