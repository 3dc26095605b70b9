-- TRECVID submissions: XML that ranks shots without scores.
local each_tag = require("moonreel.eval.xml")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local submission = {}

local TOP_SCORE = 10000

---The chosen run as lines of a TREC run. Each result stays on its own line number, as far as
---results have lines to themselves, so that later messages point at the right place.
---@param bytes string
---@param path string
---@param chosen? integer
---@return string
function submission.to_trec(bytes, path, chosen)
  local lines, line, run_count, name, topic = {}, 1, 0, "xml", nil
  each_tag(bytes, path, function(tag)
    if tag.name:find("RunResult$") then
      run_count, topic = run_count + 1, nil
      name = (tag.attributes.sysId or tag.attributes.pid or ""):match("%S+") or name
    elseif tag.name:find("TopicResult$") or tag.name:find("FeatureResult$") then
      topic = tag:require(tag.name:find("Topic") and "tNum" or "fNum", "([^%s#]+)", "661")
    elseif tag.name == "item" and math.max(run_count, 1) == (chosen or 1) then
      if not topic then tag:fail("<item> is outside any topic; is this a TRECVID submission?") end
      local score = TOP_SCORE - tonumber(tag:require("seqNum", "(%d+)", "1"))
      local shot, breaks = tag:require("shotId", "(%S+)", "shot12_4"), math.max(tag.line - line, 1)
      lines[#lines + 1] = ("%s%s Q0 %s 0 %s %s"):format(
        ("\n"):rep(breaks),
        topic,
        shot,
        score,
        name
      )
      line = line + breaks
    end
  end)
  if run_count > 1 and not chosen or chosen and chosen > math.max(run_count, 1) then
    errors.fail(
      "%s: holds %s; choose one with --run N or run = N",
      path,
      format.count(run_count, "run")
    )
  end
  return table.concat(lines)
end

local TASKS = {
  adhoc = { "videoAdhocSearch", "Topic", owner = "pid", defaults = { trType = "D", class = "F" } },
  search = { "videoSearch", "Topic", owner = "sysId", defaults = { trType = "C" } },
  concepts = { "videoFeatureExtraction", "Feature", owner = "sysId", defaults = { trType = "C" } },
}

---@param attributes table<string, string|number>
---@return string
local function attribute_text(attributes)
  return table.concat(tables.map(tables.keys(attributes), function(name)
    if not tostring(name):find("^%a[%w_]*$") then
      errors.fail("'%s' cannot name an attribute", name)
    end
    return (' %s="%s"'):format(name, format.html(format.printable(tostring(attributes[name]))))
  end))
end

---@param run moonreel.Run
---@param opts {task: string, name: string, depth: integer, attributes: table?}
---@return string
function submission.format(run, opts)
  local task = TASKS[opts.task]
  local root, run_tag, topic_tag =
    task[1] .. "Results", task[1] .. "RunResult", task[1] .. task[2] .. "Result"
  local about = { [task.owner] = opts.name, priority = 1, desc = opts.name }
  local lines = {
    '<?xml version="1.0" encoding="UTF-8"?>',
    ('<!DOCTYPE %s SYSTEM "%s.dtd">'):format(root, root),
    ("<%s>"):format(root),
    ("<%s%s>"):format(run_tag, attribute_text(tables.merge(task.defaults, about, opts.attributes))),
  }
  for _, topic in ipairs(run.topics) do
    local number = topic:match("^10*(%d+)$")
    number = #topic == 4 and number or topic -- the qrels' 1661 is submitted as 661
    local attributes = task[2] == "Topic" and { tNum = number, elapsedTime = 0 }
      or { fNum = number }
    lines[#lines + 1] = ("<%s%s>"):format(topic_tag, attribute_text(attributes))
    for rank, result in ipairs(run.scores[topic]:ranking(opts.depth)) do
      lines[#lines + 1] = ('<item seqNum="%d" shotId="%s"/>'):format(rank, format.html(result.id))
    end
    lines[#lines + 1] = ("</%s>"):format(topic_tag)
  end
  return ("%s\n</%s>\n</%s>\n"):format(table.concat(lines, "\n"), run_tag, root)
end

return submission
