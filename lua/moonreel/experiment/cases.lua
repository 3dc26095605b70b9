-- The judged topics of an experiment, each without the examples that it gives away.
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local qrels_files = require("moonreel.eval.qrels")
local tables = require("moonreel.util.tables")

local cases = {}

---@class moonreel.ExperimentCase: moonreel.Case
---@field topic moonreel.Topic
---@field judged_as string Its id in the qrels.

---@param c moonreel.Collection
---@param topic moonreel.Topic
---@param example any
---@return moonreel.Shot[]
local function shots_of_example(c, topic, example)
  local found, problem, resolved = errors.try(require("moonreel.index.examples"), c, example, {})
  if found then return resolved.shots end
  log.warn("topic %s: an example cannot be left out: %s", topic.id, problem)
  return {}
end

---The ids of a topic's examples. With no collection there are no groups, and an example can only be an id.
---@param c moonreel.Collection?
---@param topic moonreel.Topic
---@param whole_groups boolean
---@return string[]
function cases.given_away(c, topic, whole_groups)
  local examples, ids = topic.examples --[[@as any]] or {}, {}
  if type(examples) ~= "table" or examples.id or examples.file then examples = { examples } end
  for _, example in ipairs(examples) do
    if not c and type(example) == "string" then ids[example] = true end
    for _, shot in ipairs(c and shots_of_example(c, topic, example) or {}) do
      local group = c and whole_groups and not ids[shot.id] and c:group_of(shot.id)
      for _, member in ipairs(group or { shot }) do
        ids[member.id] = true
      end
    end
  end
  return tables.keys(ids)
end

---@param qrels moonreel.Qrels
---@param source any The `topics` option.
---@return moonreel.ExperimentCase[]
local function judged_cases(qrels, source)
  local topics = source and require("moonreel.eval.topics").from(source)
    or tables.map(qrels.topics, function(id)
      return { id = id, text = "" }
    end)
  local renamed = qrels_files.trecvid_ids(qrels, tables.pluck(topics, "id"))
  local asked = tables.map(topics, function(topic)
    local id = renamed[topic.id] or topic.id
    return { topic = topic, judged_as = id, judgements = qrels.judgements[id] }
  end)
  local unasked, unjudged = qrels_files.compare_topics(qrels, tables.pluck(asked, "judged_as"))
  if #unasked > 0 then
    log.warn("judged, but not among the topics: %s", qrels_files.name_topics(unasked))
  end
  if #unjudged > 0 then
    log.note("not judged, and ignored: %s", qrels_files.name_topics(unjudged))
  end
  return tables.filter(asked, function(case)
    return case.judgements
  end)
end

---@param opts table The checked options of the experiment.
---@param qrels moonreel.Qrels
---@return moonreel.ExperimentCase[]
function cases.make(opts, qrels)
  local judged, hopeless = judged_cases(qrels, opts.topics), {}
  for _, case in ipairs(judged) do
    local ids = opts.leave_out ~= "nothing"
      and cases.given_away(opts.collection, case.topic, opts.leave_out == "groups")
    case.args = { opts.collection, case.topic }
    if ids and ids[1] then
      case.without, case.judgements = ids, case.judgements:without(ids)
      if #case.judgements:relevant(opts.level) == 0 then table.insert(hopeless, case.topic.id) end
    end
  end
  if #hopeless > 0 then
    log.warn(
      "nothing relevant is left without the examples (see leave_out): %s",
      qrels_files.name_topics(hopeless)
    )
  end
  return judged
end

return cases
