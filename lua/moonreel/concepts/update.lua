-- Scores the shots that were added since the stored detectors last ran.
local base = require("moonreel.native.base")

---@param c moonreel.Collection
return function(c)
  c:writing(function()
    for _, set in ipairs(c:detector_sets()) do
      local first = set:first_unscored()
      local detectors = first and set:model()
      if first and detectors then
        set:add_scores(require("moonreel.concepts.score")(c, detectors, base.sequence(first, #c)))
      end
    end
  end)
end
