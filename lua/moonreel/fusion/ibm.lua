-- IBM's fusion (TRECVID 2008, section 3.6): a grid search over normalisation and aggregation.
-- The paper does not give the weights of its weighted average; here they are the sources' MAPs.
local classic = require("moonreel.fusion.classic")
local norms = require("moonreel.fusion.norms")
local parameters = require("moonreel.fusion.parameters")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")
local tune = require("moonreel.fusion.tune")

local ACCEPTED = { norm = { "string" }, aggregate = { "string" }, weights = { "table" } }

local apply = parameters.checked("ibm", ACCEPTED, function(sources, p)
  return classic.weighted_average(norms.normalise(sources, p.norm), { weights = p.weights })
end)

---@type moonreel.Train
local function learn_weights(cases, p, context)
  if p.aggregate == "average" then return {} end
  local average_precision = training.measure(context, "map")
  return {
    weights = tables.map(cases[1].args[1], function(_, index)
      local function alone(sources)
        return sources[index]
      end
      local total = 0
      for _, case in ipairs(cases) do
        total = total + average_precision(training.run(alone, case, p), case.judgements)
      end
      return total / #cases
    end),
  }
end

local ibm = tune(training.trainable(apply, learn_weights), {
  norm = { "raw", "statistical", "range", "sigmoid" },
  aggregate = { "average", "weighted_average" },
})
ibm.norm = "raw"

return ibm
