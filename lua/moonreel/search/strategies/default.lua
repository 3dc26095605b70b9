-- c:search as a strategy: fixed weights, and no training.
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---Ranks shots by a fixed weighted sum of whichever channels answer.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.SearchOptions
---@return moonreel.Scores
local function default(c, topic, params)
  options.expect("default", "the collection", c, "Collection")
  return c:search(
    topic,
    tables.merge({ quiet = true }, options.expect("default", "the parameters", params, "table|nil"))
  )
end

return default
