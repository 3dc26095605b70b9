-- One RS-Bag base model: 500 + 500 bootstrap draws, a grid of 5 widths and 4 costs, 3 folds, and
-- the final fit. GridSearchCV(SVC) gets the same folds and the same distinct examples, with the
-- repeats as sample weights, and runs its fits on every thread.
local learning = require("bench.learning")
local mr = require("moonreel")

local COUNT, GAMMAS, COSTS = 6000, { 0.25, 0.5, 1, 2, 4 }, { 0.1, 1, 10, 100 }
local OPTIONS = {
  method = "rsbag",
  bags = 1,
  gamma = GAMMAS,
  cost = COSTS,
  ratio = 1,
  normalise = "even",
  selection = "all",
  calibrate = false,
}

return function(compare)
  for _, dims in ipairs { 64, 225 } do
    local rows, labels = learning.data(COUNT, dims, 1, 1)
    local unseen = learning.data(100, dims, 1, 2)
    local inputs = { rows = rows, unseen = unseen, gammas = GAMMAS, costs = COSTS }
    inputs.draws = learning.draws(rows, labels, OPTIONS)
    inputs.folds = mr.learn.folds(labels, mr.matrix.sequence(1, COUNT))
    compare {
      peer = "scikit-learn GridSearchCV(SVC)",
      size = ("1,000 draws x %d, 20 points"):format(dims),
      inputs = inputs,
      rounds = 3,
      ours = function()
        return mr.learn.fit(rows, labels, OPTIONS)
      end,
      agree = function(model, theirs)
        learning.assert_close(model:decide(unseen), theirs, 0.01)
      end,
    }
  end
end
