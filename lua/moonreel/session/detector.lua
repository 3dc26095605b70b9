-- Turns a session's marks into a named concept, through the same `learn` as any labels.
local actions = require("moonreel.session.actions")
local base = require("moonreel.native.base")
local concept_scores = require("moonreel.search.concept_scores")
local errors = require("moonreel.util.errors")
local feedback = require("moonreel.session.feedback")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---@class moonreel.SessionDetectorOptions
---@field replace? boolean Allows a name that a concept has already.
---@field random? integer Shots that nobody looked at, added as negatives (default 200, and at most a tenth of them).
---@field method? string As for `learn`.

local OPTIONS = {
  replace = { "boolean" },
  random = { "integer", min = 0, max = 100000 },
  method = { "string" },
}

local RANDOM, RANDOM_SHARE, MOST_PASSED = 200, 10, 2000

---What a user passes over is close to the query, and says nothing about the rest of the collection.
---@param c moonreel.Collection
---@param judged table<string, any>
---@param count integer
---@return string[]
local function random_shots(c, judged, count)
  local items, random, known = c:items(), base.random(1), #tables.keys(judged)
  local drawn = tables.map(
    random:sample(#c, math.min(#c, count + known)):values(),
    function(position)
      return items:id(position --[[@as integer]])
    end
  )
  local free = tables.filter(drawn, function(id)
    return not judged[id]
  end)
  return tables.map(random:sample(#free, math.min(#free, count)):values(), function(index)
    return free[index]
  end)
end

---@param s moonreel.Session
---@param name string
---@param opts? moonreel.SessionDetectorOptions
---@return table
return function(s, name, opts)
  local c, checked = s.collection, options.check("make_detector", opts, OPTIONS)
  options.value("make_detector", "the name", name, { "string", required = true })
  actions.check_name("a concept's name", name)
  name = name:gsub("%s+", " "):match("^ ?(.-) ?$")
  if tables.invert(concept_scores.names(c))[name] and not checked.replace then
    errors.fail("there is a concept '%s' already; choose another name, or ask to replace it", name)
  end
  local evidence, judged = feedback.evidence(s, s.now:next_round()), {}
  local function judge(ids, judgement)
    for _, id in ipairs(ids) do
      if type(id) == "string" then judged[id] = judgement end
    end
  end
  judge(evidence.positives, 1)
  if not next(judged) then errors.fail("make_detector: mark a shot as relevant first") end
  judge(evidence.irrelevant, 0)
  judge(
    table.move(
      evidence.passed,
      math.max(#evidence.passed - MOST_PASSED, 0) + 1,
      #evidence.passed,
      1,
      {}
    ),
    0
  )
  local unseen = #c - #tables.keys(judged)
  judge(random_shots(c, judged, checked.random or math.min(RANDOM, unseen // RANDOM_SHARE)), 0)
  local rows = tables.map(tables.keys(judged), function(id)
    return { shot = id, concept = name, judgement = judged[id] }
  end)
  local learnt = c:learn(rows, { method = checked.method }).concepts[1]
  return { name = name, positives = learnt.positives, negatives = learnt.negatives, ap = learnt.ap }
end
