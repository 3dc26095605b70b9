-- Finds a fusion rule by its name, or in a user's file.
local classic = require("moonreel.fusion.classic")
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local rules = {}

---Where each rule is defined, as `tables.lazy` takes it.
---@type table<string, string>
rules.sources = { ibm = "moonreel.fusion.ibm", svmrank = "moonreel.fusion.svmrank" }
for name in pairs(classic) do
  rules.sources[name] = "moonreel.fusion.classic:" .. name
end
for name in ("bayesfuse mapfuse posfuse probfuse segfuse slidefuse"):gmatch("%S+") do
  rules.sources[name] = "moonreel.fusion.trained:" .. name
end

local by_name = tables.lazy(rules.sources, "fusion rule")

-- What ranx calls the Comb family.
local SHORT = tables.invert { "sum", "mnz", "gmnz", "anz", "max", "min", "med" }

---A fusion rule from its name or from a Lua file that returns one. A rule is returned as it is.
---@param method string|function|moonreel.Trainable
---@return function|moonreel.Trainable
function rules.find(method)
  local rule = method ---@type any
  if type(method) == "string" then
    if not method:find("%.lua$") then
      return by_name[SHORT[method] and "comb" .. method or method]
    end
    rule = require("moonreel.util.files").run(method)
  end
  if type(rule) == "function" or training.is_trainable(rule) then return rule end
  if rule == method then
    errors.fail("expected a function or a rule's name, got %s", type(method))
  end
  error(method .. " must end with: return function(sources, params) ... end", 0)
end

-- These read ranks alone.
local UNSCALED = tables.invert {
  "rrf",
  "isr",
  "log_isr",
  "logn_isr",
  "rbc",
  "borda",
  "bordafuse",
  "w_bordafuse",
  "condorcet",
  "w_condorcet",
  "bayesfuse",
  "mapfuse",
  "posfuse",
  "probfuse",
  "slidefuse",
}

---The normalisation that a rule gets unless another is asked for.
---@param method any
---@return string
function rules.default_norm(method)
  if UNSCALED[method] or method == "ibm" then return "raw" end
  return training.is_trainable(method) and method.norm or "minmax"
end

---The tag of a run that a rule makes.
---@param method any
---@return string
function rules.run_name(method)
  if type(method) ~= "string" then return "fused" end
  return (method:match("[^/]*$"):gsub("%.lua$", ""):gsub("%s", "_"))
end

return rules
