-- SR-KDA for 20 concepts, from rows to coefficients, beside scikit-learn's KernelRidge on all
-- concepts at once. Both compute the RBF kernel and solve in doubles, at one ridge.
local learning = require("bench.learning")
local mr = require("moonreel")

local CONCEPTS, DIMS, DELTA = 20, 128, 0.1

return function(compare)
  for _, count in ipairs { 500, 1500, 4000 } do
    local rows, labels = learning.data(count, DIMS, CONCEPTS, 1)
    local unseen = learning.data(50, DIMS, CONCEPTS, 2)
    compare {
      peer = "scikit-learn KernelRidge",
      size = ("%d x %d, %d concepts"):format(count, DIMS, CONCEPTS),
      inputs = {
        rows = rows,
        labels = labels,
        unseen = unseen,
        gamma = learning.gamma(rows),
        delta = DELTA,
      },
      rounds = 3,
      ours = function()
        return mr.learn.fit(rows, labels, { method = "srkda", delta = DELTA, calibrate = false })
      end,
      agree = function(model, theirs)
        learning.assert_close(model:decide(unseen), theirs, 1e-3)
      end,
    }
  end
end
