-- Compares the learners on plain matrices: a ring of points, told from a disc by one of two features.
-- moonreel run examples/learners.lua
local mr = require("moonreel")

local function examples(count, seed)
  local random, places, labels = mr.random(seed), {}, {}
  for i = 1, count do
    labels[i] = i % 3 == 0 and 1 or -1
    local radius = (labels[i] > 0 and 2 or 1) + 0.4 * random:normal()
    local angle = 2 * math.pi * random:uniform()
    places[i] = { radius * math.cos(angle), radius * math.sin(angle) }
  end
  local noise = random:matrix(count, 4, "normal")
  return { { name = "place", rows = places }, { name = "noise", rows = noise } }, labels
end

local data, labels = examples(300, 1)
local unseen, truth = examples(300, 2)

for _, method in ipairs { "svm", "rsbag", "pcs3vm", "srkda", "mkfda" } do
  local model = mr.learn.fit(data, labels, { method = method })
  local ap = mr.learn.ap(model:score(unseen), truth)[1]
  print(("%-7s AP %.3f   %s"):format(method, ap, model:describe()))
end
