-- One round of relevance feedback, from the action to the best 1,000 shots, with the action saved.
-- The 20 positives are of one of 200 overlapping Gaussian classes, and the 200 negatives are the
-- shots of other classes that a search by example puts first. The peer fits scikit-learn's SVC with
-- the same kernel, cost and class weights, and scores the same vectors. It uses one thread, and so
-- do we. Ours scans byte codes, which importing the feature made, and scores only the head exactly,
-- so 90% of the two heads must be the same shots. The peer is slow, and is timed once.
local million = require("bench.million")
local tables = require("moonreel.util.tables")

local SHOTS, DIMS, CLASSES = million.SHOTS, million.DIMS, million.CLASSES
local POSITIVES, NEGATIVES, TOP, WIDTH = 20, 200, 1000, 0.5

-- Returns the rows of the examples, the positives first.
local function judge(s)
  local relevant, passed = {}, {}
  for _, shot in ipairs(s.collection:like("s" .. CLASSES, { depth = 10000 }):ranking()) do
    table.insert(shot.position % CLASSES == 0 and relevant or passed, shot)
  end
  relevant, passed =
    { table.unpack(relevant, 1, POSITIVES) }, { table.unpack(passed, 1, NEGATIVES) }
  s:act { type = "mark", shots = tables.pluck(relevant, "id") }
  s:act { type = "seen", shots = tables.pluck(passed, "id") }
  return tables.pluck(tables.extend(relevant, passed), "position")
end

return function(compare, scratch)
  local c, vectors = million.collection(scratch .. "/million.reel")
  local s = c:session()
  local rows = judge(s)
  compare {
    peer = "scikit-learn SVC",
    size = ("%d x %d, %d + %d examples"):format(SHOTS, DIMS, POSITIVES, NEGATIVES),
    threads = 1,
    slow = true,
    inputs = { vectors = vectors, rows = rows, positives = POSITIVES, width = WIDTH, top = TOP },
    ours = function()
      s:act { type = "feedback" }
      return s:thread("feedback", { count = TOP }).shots
    end,
    agree = function(ours, theirs)
      local expected, shared = tables.invert(theirs:values()), 0
      for _, shot in ipairs(ours) do
        shared = shared + (expected[c:items():position(shot.id)] and 1 or 0)
      end
      assert(shared >= 0.9 * TOP, ("only %d of the best %d are the same"):format(shared, TOP))
    end,
  }
end
