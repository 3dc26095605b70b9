-- Range-normalises three sources, weights them and takes the best 1,000 in order, beside NumPy.
-- NumPy folds each range into its weight, works in buffers that it keeps, and uses argpartition.
-- Our Scores are made afresh in each turn, so no range or ranking is remembered.
local mr = require("moonreel")

local SIZES, WEIGHTS, BEST = { 20000, 100000, 1000000 }, { 0.5, 0.3, 0.2 }, 1000

local function compare_at(size, compare)
  local random, ids, columns = mr.random(size), {}, {}
  for position = 1, size do
    ids[position] = "shot" .. position
  end
  local items = mr.scores.items { ids = ids }
  for index = 1, #WEIGHTS do
    columns[index] = random:matrix(size, 1, "normal"):astype("f64")
  end
  compare {
    peer = "NumPy",
    size = ("3 x %d, top %d"):format(size, BEST),
    inputs = { sources = columns, weights = WEIGHTS, count = BEST },
    ours = function()
      local fused = 0
      for index, weight in ipairs(WEIGHTS) do
        fused = fused + weight * mr.scores.dense(items, columns[index]):minmax()
      end
      return { fused:positions(BEST) }
    end,
    agree = function(ours, theirs)
      local positions, scores = theirs[1]:values(), theirs[2]:values()
      for place, position in ipairs(ours[1]:values()) do
        assert(position == positions[place] + 1, "the rankings differ")
      end
      for place, score in ipairs(ours[2]:values()) do
        assert(math.abs(score - scores[place]) < 1e-12, "the scores differ")
      end
    end,
  }
end

return function(compare)
  for _, size in ipairs(SIZES) do
    compare_at(size, compare)
  end
end
