-- mr.scores: Scores, the one result type. Loading this defines its methods and operators.
local make = require("moonreel.scores.make")

require("moonreel.scores.algebra")
require("moonreel.scores.normalise")

return {
  items = require("moonreel.scores.items"),
  dense = make.dense,
  sparse = make.sparse,
  from_table = make.from_table,
  is = make.is,
  align = require("moonreel.native.rank").align,
  methods = require("moonreel.scores.class"),
}
