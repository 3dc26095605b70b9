-- Learning four concepts from 50,000 labelled shots at the standard preset's full width.
-- The peak counts the collection's mapped files; `ulimit -d` bounds the rest.
local generated = require("bench.generated")
local measure = require("bench.measure")

local path, folder = generated.open(100000, measure)
measure("learn", path, folder .. "/labels-50000.csv")
