-- Learning past the memory budget: its cost in accuracy on 6,000 generated examples, then the time
-- and peak memory of an SVM on 50,000 generated histograms of 32,768 bins.
local base = require("moonreel.native.base")
local learning = require("bench.learning")
local mr = require("moonreel")
local native = require("moonreel.native.learn")

local CONCEPTS, SHOTS, BINS, BLOCK, SEEN = 4, 50000, 32768, 500, 64

local function mean_ap(model, rows, labels)
  local sum = 0
  for _, ap in ipairs(mr.learn.ap(model:score(rows), labels)) do
    sum = sum + ap
  end
  return sum / labels:cols()
end

for _, method in ipairs { "svm", "srkda" } do
  local rows, labels = learning.data(6000, SEEN, CONCEPTS, 1)
  for _, memory in ipairs { 4, 0.06 } do
    local model = mr.learn.fit(rows, labels, { method = method, memory = memory })
    local ap = mean_ap(model, learning.data(3000, SEEN, CONCEPTS, 2))
    print(("%s, %d part(s): mean AP %.3f"):format(method, model.state.parts or 1, ap))
  end
end

local function histograms(count, seed)
  local rows, labels = learning.data(count, SEEN, CONCEPTS, seed)
  local spread, blocks = mr.random(0, 9):matrix(SEEN, BINS, "normal"), {}
  for first = 1, count, BLOCK do
    local logs = native.product(rows:slice(first, first + BLOCK - 1), spread)
    blocks[#blocks + 1] = native.blend({ logs }, { 0.02 }, { exponential = true }):astype("root8")
    collectgarbage()
  end
  return mr.matrix.stack(blocks), labels
end

local rows, labels = histograms(SHOTS, 1)
for _, memory in ipairs { 0.05, 4 } do
  collectgarbage()
  local started = os.clock()
  local model = mr.learn.fit(rows, labels, { memory = memory })
  local seconds = os.clock() - started
  local ap = mean_ap(model, histograms(500, 2))
  local line = "memory = %g: %d parts, %.0f CPU seconds, peak %.1f GB with the data, mean AP %.3f"
  print(line:format(memory, model.state.parts, seconds, base.peak_memory() / 1e9, ap))
end
