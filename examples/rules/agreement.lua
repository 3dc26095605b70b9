-- A fusion rule: each item's best score, plus a bonus for what the other sources add.
-- With bonus 0 it is CombMAX, and with bonus 1 it is CombSUM.
local mr = require("moonreel")

return function(sources, params)
  local best = mr.scores.highest(sources)
  local others = mr.scores.sum(sources) - best
  return best + (params.bonus or 0.5) * others
end
