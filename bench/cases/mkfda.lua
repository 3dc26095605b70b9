-- l2 MK-FDA for 20 concepts on 8 given kernels, beside the same weight updates and stopping rule
-- with one SciPy Cholesky solve a step. The peer shares its first factorisation between concepts.
local learning = require("bench.learning")
local mr = require("moonreel")

local COUNT, CONCEPTS, KERNELS, DIMS, LAMBDA = 1500, 20, 8, 64, 0.1

return function(compare)
  local kernels, labels = {}, nil
  for view = 1, KERNELS do
    local rows
    rows, labels = learning.data(COUNT, DIMS, CONCEPTS, 1, view)
    kernels[view] = mr.learn.kernel("rbf", rows, nil, learning.gamma(rows))
  end
  compare {
    peer = "SciPy cho_solve",
    size = ("%d examples, %d kernels, %d concepts"):format(COUNT, KERNELS, CONCEPTS),
    inputs = { kernels = kernels, labels = labels, ridge = LAMBDA },
    rounds = 1,
    ours = function()
      local opts = { method = "mkfda", kernel = "precomputed", lambda = LAMBDA, calibrate = false }
      return mr.learn.fit(kernels, labels, opts)
    end,
    agree = function(model, theirs)
      learning.assert_close(mr.matrix.new(model.state.weights), theirs.weights, 0.01)
      learning.assert_close(model:decide(kernels), theirs.scores, 0.01)
    end,
  }
end
