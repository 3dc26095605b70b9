-- SVM-Rank on the five folds of LETOR 4.0 MQ2008: three parts train, one chooses C, one tests.
-- As in LETOR's own evaluation, a query without a relevant document counts as zero.
local mr = require("moonreel")

local COSTS = {
  [false] = { 0.1, 0.2, 0.5, 1, 2, 5, 10 },
  [true] = { 1, 3, 10, 30, 100, 300, 1000 },
}

local function read(...)
  local paths = {}
  for index, part in ipairs { ... } do
    paths[index] = ("%s/mq2008/S%d.txt.gz"):format(os.getenv("MOONREEL_DATA"), (part - 1) % 5 + 1)
  end
  return mr.learn.read_letor(paths)
end

local function mean_ap(ranker, items)
  local scores, by_query = ranker:score(items.features, items.queries), {}
  for item, query in ipairs(items.queries) do
    by_query[query] = by_query[query] or { scores = {}, labels = {} }
    table.insert(by_query[query].scores, { scores:get(item) })
    table.insert(by_query[query].labels, { items.grades:get(item) > 0 and 1 or -1 })
  end
  local sum, count = 0, 0
  for _, query in pairs(by_query) do
    local ap = require("moonreel.native.learn").ap(query.scores, query.labels)[1]
    sum, count = sum + (ap == ap and ap or 0), count + 1
  end
  return sum / count
end

for _, per_query in ipairs { false, true } do
  local total, untuned = 0, 0
  for fold = 1, 5 do
    local train, validation, test = read(fold, fold + 1, fold + 2), read(fold + 3), read(fold + 4)
    local function fit(cost)
      local opts = { cost = cost, per_query = per_query }
      return mr.learn.svmrank(train.features, train.grades, train.queries, opts)
    end
    local best = { map = -1 }
    for _, cost in ipairs(COSTS[per_query]) do
      local ranker = fit(cost)
      local map = mean_ap(ranker, validation)
      if map > best.map then best = { map = map, cost = cost, ranker = ranker } end
    end
    local map = mean_ap(best.ranker, test)
    print(("fold %d  C %-5g test MAP %.4f"):format(fold, best.cost, map))
    total, untuned = total + map, untuned + (per_query and mean_ap(fit(), test) or 0)
  end
  print(("per_query = %s: MAP %.4f"):format(per_query, total / 5))
  if per_query then print(("every default: MAP %.4f"):format(untuned / 5)) end
end
