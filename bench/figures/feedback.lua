-- The simulated user on the 1,500 test images of scenes15. A topic is one training image, and five
-- are drawn for each class. Only test images are shown, twenty between two rounds of feedback.
local datasets = require("bench.datasets")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local NAME, TOPICS_A_CLASS = "scenes15", 5

local c = datasets.open(NAME)
local rows = datasets.shots(c, NAME)
local classes = tables.keys(tables.invert(tables.pluck(rows, "label")))

local topics, qrels, random = {}, {}, mr.random(1)
for _, class in ipairs(classes) do
  local training, grades = {}, {}
  for _, row in ipairs(rows) do
    local id = c:items():id(row.position)
    if row.split == "test" then
      grades[id] = row.label == class and 1 or 0
    elseif row.label == class then
      training[#training + 1] = id
    end
  end
  for number, index in ipairs(random:sample(#training, TOPICS_A_CLASS):values()) do
    local id = ("%s-%d"):format(class, number)
    topics[#topics + 1], qrels[id] = { id = id, text = "", examples = { training[index] } }, grades
  end
end

local function simulate(strategy, rules)
  return mr.session.simulate {
    collection = c,
    topics = topics,
    qrels = qrels,
    strategy = strategy,
    rules = rules,
    judged_only = true,
  }
end

local function at_end(rule)
  return rule.found[#rule.found]
end

local result = simulate(mr.search.examples, { svm = "svm" })
local nearest = simulate(mr.search.nearest, {})
print("From the example search (an SVM on the one example)\n" .. tostring(result))
print("\nFrom the example's nearest neighbours\n" .. tostring(nearest))
local gain = at_end(result.rules[2]) / math.max(at_end(result.rules[1]), at_end(nearest.rules[1]))
print(("\nFeedback finds %.2f times as many as reading down the better of the two"):format(gain))
