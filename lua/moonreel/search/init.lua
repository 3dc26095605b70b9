-- mr.search: the strategies by name, and the parts that they are made of.
local tables = require("moonreel.util.tables")

return tables.lazy(
  tables.merge(require("moonreel.search.catalogue").sources, {
    classify = "moonreel.search.classify",
    select_concepts = "moonreel.search.selection:select",
  }),
  "name in mr.search"
)
