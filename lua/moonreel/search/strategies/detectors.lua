-- The product of the detectors that suit a topic's words and examples (MediaMill's Sam).
local query = require("moonreel.search.query")
local selection = require("moonreel.search.selection")

---Ranks shots by the concepts that are selected for the topic.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param params? moonreel.SelectionOptions
---@return moonreel.Scores
local function detectors(c, topic, params)
  return selection.combine(c, selection.select(c, topic, query.own(params)))
end

return require("moonreel.util.shared").source(detectors)
