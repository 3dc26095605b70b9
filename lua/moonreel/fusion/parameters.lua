-- Checks the parameters of the built-in fusion rules.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local parameters = {}

---Wraps a rule so that it gets its defaults, and a misspelt parameter is an error.
---@param name string
---@param accepted table<string, moonreel.OptionRule>
---@param rule moonreel.Rule
---@return moonreel.Rule
function parameters.checked(name, accepted, rule)
  return function(sources, params)
    if
      type(sources) == "table" and (sources --[[@as table]]).group_of
    then
      errors.fail("%s is a fusion rule; mr.fusion.strategy makes a strategy of it", name)
    elseif type(sources) ~= "table" or #sources == 0 then
      errors.fail("%s: expected a list of Scores", name)
    end
    if type(params) == "table" and params.trained then
      params = tables.merge(params)
      params.trained = nil -- the mark that training leaves, which is no parameter of the rule
    end
    return rule(sources, options.check(name, params, accepted))
  end
end

---A weight for each source: the given ones, or 1.
---@param sources moonreel.Scores[]
---@param weights? number[]
---@return number[]
function parameters.weights(sources, weights)
  if weights and #weights ~= #sources then
    errors.fail("%d weights were given for %d sources", #weights, #sources)
  end
  return tables.map(sources, function(_, index)
    if not weights then return 1 end
    local weight = weights[index]
    if math.type(weight) and math.abs(weight) < math.huge then return weight end
    return errors.fail("weight %d must be a finite number, got %s", index, tostring(weight))
  end)
end

return parameters
