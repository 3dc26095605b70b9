-- mr.search: the strategies by name, and the parts that they are made of.
local tables = require("moonreel.util.tables")

return tables.lazy(
  tables.merge(require("moonreel.search.catalogue").sources, {
    classify = "moonreel.search.classify",
    train = "moonreel.search.trained:train",
    save = "moonreel.search.trained:save",
    load = "moonreel.search.trained:load",
    find = "moonreel.search.trained:find",
    fusion = "moonreel.search.fusion:strategy",
    topic_class = "moonreel.search.topic_class",
    evaluate_selection = "moonreel.search.mapping",
    select_concepts = "moonreel.search.selection:select",
  }),
  "name in mr.search"
)
