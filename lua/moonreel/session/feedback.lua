-- The built-in feedback rules. A rule is a function (collection, evidence) -> Scores.
local classify = require("moonreel.search.classify")
local errors = require("moonreel.util.errors")
local features = require("moonreel.session.features")
local lists = require("moonreel.session.lists")
local query = require("moonreel.session.query")
local tables = require("moonreel.util.tables")

---What a feedback rule learns from. Each list is oldest first.
---@class moonreel.FeedbackEvidence
---@field positives moonreel.Example[] The query's examples, then the shots marked relevant.
---@field irrelevant string[] The shots marked so.
---@field passed string[] The shots that were seen and not marked.
---@field query fun(): moonreel.Scores? The answer to the query.

---@alias moonreel.FeedbackRule fun(c: moonreel.Collection, evidence: moonreel.FeedbackEvidence): moonreel.Scores

local feedback = {}

-- A round takes time in proportion to the examples, so a long session learns from the latest.
local MOST_POSITIVES, MOST_NEGATIVES, MOST_NEIGHBOURS = 500, 1000, 50

---@generic T
---@param list T[]
---@param count integer
---@return T[]
local function latest(list, count)
  return table.move(list, math.max(#list - count, 0) + 1, #list, 1, {})
end

---Leaves out the shots that lack the main feature, such as a sound among videos, which would
---otherwise leave no feature to compare. If all lack it, they are compared by what they have.
---@param c moonreel.Collection
---@param positives moonreel.Example[]
---@return moonreel.Example[]
local function comparable(c, positives)
  local feature, items = features.visual(c), c:items()
  local kept = tables.filter(positives, function(example)
    return type(example) ~= "string" or feature:positions({ items:position(example) }):rows() > 0
  end)
  return kept[1] and kept or positives
end

---@type table<string, moonreel.FeedbackRule>
feedback.rules = {}

---MediaMill's rule: an SVM that tells the positives from what was rejected or passed over.
function feedback.rules.svm(c, evidence)
  local negatives = tables.extend(latest(evidence.passed, MOST_NEGATIVES), evidence.irrelevant)
  local positives = comparable(c, latest(evidence.positives, MOST_POSITIVES))
  return classify(c, positives, latest(negatives, MOST_NEGATIVES))
end

---The mean likeness to the positives, with no use of negatives.
function feedback.rules.nearest(c, evidence)
  return c:like(comparable(c, latest(evidence.positives, MOST_NEIGHBOURS)), { pool = "mean" })
end

---@param rule string|moonreel.FeedbackRule
---@return moonreel.FeedbackRule
function feedback.rule(rule)
  return type(rule) == "function" and rule or errors.lookup("feedback rule", rule, feedback.rules)
end

---The lists of a round, less the shots that have left the collection.
---@param s moonreel.Session
---@param round moonreel.Round
---@return moonreel.FeedbackEvidence
function feedback.evidence(s, round)
  local c = s.collection
  local judged = tables.merge(tables.invert(round.relevant), tables.invert(round.irrelevant))
  local function unjudged(example)
    return not judged[example]
  end
  local positives = tables.filter(round.query and query.examples(c, round.query) or {}, unjudged)
  judged = tables.merge(judged, tables.invert(positives))
  return {
    positives = tables.extend(positives, lists.present(c, round.relevant)),
    irrelevant = lists.present(c, round.irrelevant),
    passed = lists.present(
      c,
      tables.filter(table.move(s.now.seen, 1, round.seen, 1, {}), unjudged)
    ),
  }
end

return feedback
