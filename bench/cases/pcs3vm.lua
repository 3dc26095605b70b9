-- PCS3VM for 20 concepts on 1,200 examples, 100 of them labelled, from rows to a model. The peer
-- runs the same iteration on scikit-learn's SVC, and solves each generalised eigenproblem with
-- SciPy's dense eigh, asking only for the 20 leading pairs. Both share the kernel's decomposition.
local learning = require("bench.learning")
local mr = require("moonreel")

local COUNT, LABELLED, CONCEPTS, DIMS, SUBSPACE = 1200, 100, 20, 64, 20

return function(compare)
  local rows, all = learning.data(COUNT, DIMS, CONCEPTS, 1)
  local blank = mr.matrix.filled(COUNT - LABELLED, CONCEPTS, 0, "i8")
  local labels = mr.matrix.stack { all:slice(1, LABELLED), blank }
  compare {
    peer = "SciPy eigh",
    size = ("%d examples, %d concepts"):format(COUNT, CONCEPTS),
    inputs = { rows = rows, labels = labels, gamma = learning.gamma(rows), dims = SUBSPACE },
    rounds = 1,
    ours = function()
      return mr.learn.fit(rows, labels, { method = "pcs3vm", dims = SUBSPACE, calibrate = false })
    end,
    agree = function(model, theirs)
      learning.assert_close(model:decide(rows), theirs, 0.02)
    end,
  }
end
