-- mr.scores: Scores, the one result type. Loading this defines its methods and operators.
local aggregate = require("moonreel.scores.aggregate")
local make = require("moonreel.scores.make")

require("moonreel.scores.algebra")
require("moonreel.scores.normalise")
require("moonreel.scores.time")

return {
  items = require("moonreel.scores.items"),
  dense = make.dense,
  sparse = make.sparse,
  from_table = make.from_table,
  is = make.is,
  sum = aggregate.sum,
  count = aggregate.count,
  highest = aggregate.highest,
  lowest = aggregate.lowest,
  median = aggregate.median,
  majority = aggregate.majority,
  align = require("moonreel.native.rank").align,
  methods = require("moonreel.scores.class"),
}
