-- The learning methods by name.
local errors = require("moonreel.util.errors")
local tables = require("moonreel.util.tables")

---What a file learn/NAME.lua returns. `fit` gives plain data, then held-out decision values if
---`opts.calibrate` asks. Without `score`, that data is a moonreel.Expansion. A method with the
---option `unlabelled` is also given that many examples without labels.
---@class moonreel.Method
---@field options table<string, moonreel.OptionRule>
---@field fit fun(problem: moonreel.Problem, opts: table): any, moonreel.Matrix?
---@field score? fun(state: any, queries: moonreel.Examples): moonreel.Matrix
---@field needs? fun(state: any): string[] The features that `score` reads.
---@field bytes_a_pair? fun(channels: integer): integer A kernel method's working memory.
---@field describe? fun(state: any, concept: integer): string What it chose, for the user.

local methods = {}

methods.names = {
  "svm",
  "forward",
  "rsbag",
  "pcs3vm",
  "srkda",
  "mkfda",
}

---@param name string
---@return moonreel.Method
function methods.get(name)
  errors.lookup("method", name, tables.invert(methods.names))
  return (require("moonreel.learn." .. name))
end

return methods
