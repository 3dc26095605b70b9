-- Where no training shot has two labels, each detector's evidence also counts against the others.
local base = require("moonreel.native.base")
local compete = require("moonreel.native.concepts").compete
local labels = require("moonreel.concepts.labels")
local native = require("moonreel.native.learn")
local runs = require("moonreel.concepts.runs")

local exclusive = {}

-- The odds of "none of these". Labels that never show such a shot do not prove that there is none.
local NONE_SEEN, NONE_UNSEEN = 1, 0.1

---@param signs moonreel.Matrix
---@return number lowest Of the number of a labelled shot's positives.
---@return number highest
local function positives_a_shot(signs)
  local judged = signs:take(native.nonzero_rows(signs)):astype("f32")
  local sums = native.summarise(native.product(judged, base.filled(signs:cols(), 1, 1)))
  return (sums.lowest[1] + signs:cols()) / 2, (sums.highest[1] + signs:cols()) / 2
end

---Whether every shot is judged for all of three or more concepts, and is a positive of at most one.
---@param signs moonreel.Matrix
---@return boolean
function exclusive.suits(signs)
  local shots = native.nonzero_rows(signs):rows()
  for _, counts in ipairs(labels.counts(signs)) do
    if counts.positives + counts.negatives < shots then return false end
  end
  return signs:cols() >= 3 and shots > 0 and select(2, positives_a_shot(signs)) <= 1
end

---@param run table
---@param task moonreel.Task
---@return moonreel.DetectorNode
---@return moonreel.Matrix
function exclusive.fit(run, task)
  local rivals = task:about()
  rivals.competing = true
  local child, held_out = runs.fit(run.children[1], rivals)
  local none = positives_a_shot(task.all.labels) < 1 and NONE_SEEN or NONE_UNSEEN
  local node = { children = { child }, own = task.concepts, none = none }
  return node, compete(held_out, none):columns(node.own)
end

---@param node moonreel.DetectorNode
---@param shots moonreel.Shots
---@return moonreel.Matrix
function exclusive.score(node, shots)
  return compete(runs.score(node.children[1], shots), node.none):columns(node.own)
end

---@param node moonreel.DetectorNode
---@param concept integer
---@return string
function exclusive.describe(node, concept)
  return runs.describe(node.children[1], node.own[concept])
end

return exclusive
