-- Stored detectors on examples that are not shots of the collection, such as a query's pictures.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local odds = require("moonreel.concepts.odds")
local runs = require("moonreel.concepts.runs")

---@param set moonreel.DetectorSet One that has a model.
---@param rows table<integer, moonreel.Matrix> For those of `set.features` that the examples have.
---@return moonreel.Matrix probabilities Examples x slots; NaN where a detector lacks its features.
return function(set, rows)
  local given, count = {}, 0
  for index, feature in ipairs(set.features) do
    given[feature.fingerprint], count = rows[index], rows[index] and rows[index]:rows() or count
  end
  local examples = { count = count }
  function examples.frames(_, used)
    local matrices, present = {}, count
    for _, feature in ipairs(used) do
      matrices[feature.name] = given[feature.fingerprint]
      present = matrices[feature.name] and present or 0
    end
    local all = base.sequence(1, present)
    local function map(name, change)
      return change(matrices[name])
    end
    return {
      examples = Examples.of(present, used, matrices),
      rows = all,
      layers = { all },
      map = map,
    }
  end
  local node = runs.from_data(set:model())
  return odds.probabilities(runs.score(node, examples --[[@as moonreel.Shots]]))
end
