-- The built-in strategies, and how a name or a file becomes one.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")

local catalogue = {}

---The module of each strategy, by name.
catalogue.sources = {}
for name in ("default transcripts detectors examples nearest model_vectors"):gmatch("%S+") do
  catalogue.sources[name] = "moonreel.search.strategies." .. name
end

---A strategy by its name, or from a Lua file that returns one.
---@param name string
---@return function|moonreel.Trainable
function catalogue.find(name)
  if files.extension(name) ~= "lua" then
    return require(errors.lookup("strategy", name, catalogue.sources))
  end
  local chunk, problem = loadfile(name, "t")
  local strategy = (chunk or error(problem, 0))()
  if type(strategy) == "function" then return strategy end
  error(("%s must return a function (collection, topic, params)"):format(name), 0)
end

return catalogue
