-- Why RS-Bag has a solver of its own: one grid of 5 widths, 4 costs and 3 folds, by that solver and
-- by LIBSVM on a precomputed kernel. Each computes the distances once. Times are CPU seconds.
local learning = require("bench.learning")
local mr = require("moonreel")
local native = require("moonreel.native.learn")

local GAMMAS, COSTS, ROUNDS = { 0.25, 0.5, 1, 2, 4 }, { 0.1, 1, 10, 100 }, 3

local function least_time(work)
  local least = math.huge
  for _ = 1, ROUNDS do
    local started = os.clock()
    work()
    least = math.min(least, os.clock() - started)
  end
  return least
end

mr.threads(1)
local rows, labels = learning.data(750, 64, 1, 1)
local folds, gamma = mr.learn.folds(labels, mr.matrix.sequence(1, 750)), learning.gamma(rows)
local ours = least_time(function()
  local spaces = { native.rsbag_space(rows, "even") }
  local grid = { spaces = spaces, gammas = GAMMAS, ratios = { 1 }, costs = COSTS }
  native.rsbag_train(rows, labels, grid, { 1 }, folds)
end)
local libsvm = least_time(function()
  local distances = native.squared_distances(rows)
  for _, width in ipairs(GAMMAS) do
    local kernel = native.blend({ distances }, { -width * gamma }, { exponential = true })
    native.svm_validate(kernel, labels, folds, COSTS, { balanced = false })
  end
end)
print(("own solver %.3f s, LIBSVM %.3f s: %.1f times faster"):format(ours, libsvm, libsvm / ours))
