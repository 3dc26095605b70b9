-- Scores 20,000 shots with RS-Bag base models, beside SVC.decision_function of models trained on
-- the same draws. The peer's shots are divided between its threads. Training is not timed.
local learning = require("bench.learning")
local mr = require("moonreel")

local COUNT, SHOTS, DIMS, GAMMA, COST = 6000, 20000, 166, 2, 1
local OPTIONS = {
  method = "rsbag",
  bags = 1,
  gamma = GAMMA,
  cost = COST,
  ratio = 1,
  normalise = "even",
  selection = "all",
  calibrate = false,
}

return function(compare)
  local rows, labels = learning.data(COUNT, DIMS, 1, 1)
  local shots, model = learning.data(SHOTS, DIMS, 1, 2), mr.learn.fit(rows, labels, OPTIONS)
  local draws = learning.draws(rows, labels, OPTIONS)
  compare {
    peer = "scikit-learn decision_function",
    size = ("%d x %d, %d support vectors"):format(
      SHOTS,
      DIMS,
      model.state.packs[1].parts[1].support:rows()
    ),
    inputs = { rows = rows, draws = draws, shots = shots, gamma = GAMMA, cost = COST },
    rounds = 3,
    ours = function()
      return model:decide(shots)
    end,
    agree = function(ours, theirs)
      learning.assert_close(ours, theirs, 0.01)
    end,
  }
end
