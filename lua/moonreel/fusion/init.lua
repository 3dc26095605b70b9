-- mr.fusion: the fusion rules by name, and what it takes to write more.
local tables = require("moonreel.util.tables")

return tables.lazy(
  tables.merge(require("moonreel.fusion.rules").sources, {
    normalise = "moonreel.fusion.norms:normalise",
    strategy = "moonreel.fusion.fuse:strategy",
    trainable = "moonreel.fusion.training:trainable",
    fit = "moonreel.fusion.training:fit",
  }),
  "fusion rule"
)
