-- What the specs of Scores and fusion share. The reference form of Scores is a table by id.
local assert = require("luassert")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local helper = {}

function helper.assert_scores(expected, scores, tolerance)
  local actual = scores:totable()
  assert.same(tables.keys(expected), tables.keys(actual))
  for id, score in pairs(expected) do
    local close = score == actual[id] or math.abs(score - actual[id]) <= (tolerance or 1e-12)
    if not close then assert.equal(score, actual[id], "the score of " .. id) end
  end
end

function helper.items(count)
  local ids = {}
  for position = 1, count do
    ids[position] = "s" .. position
  end
  return mr.scores.items { ids = ids }
end

-- Quarters from -2 to 2, so that there are ties and zeros, for about two items in three.
function helper.random_table(random, items)
  local by_id = {}
  for position = 1, #items do
    if random:integer(3) > 1 then by_id[items:id(position)] = (random:integer(17) - 9) / 4 end
  end
  return by_id
end

-- Scores stored in one of the four ways: over their own set, sparse, or as doubles or floats.
function helper.stored(random, items, by_id)
  local form, values = random:integer(4), {}
  if form <= 2 then return mr.scores.from_table(by_id, form == 2 and items or nil) end
  for position = 1, #items do
    values[position] = by_id[items:id(position)] or 0 / 0
  end
  return mr.scores.dense(items, mr.matrix.new(values, form == 3 and "f64" or "f32"))
end

function helper.sorted_ids(by_id)
  local ids = {}
  for id in pairs(by_id) do
    ids[#ids + 1] = id
  end
  table.sort(ids, function(a, b)
    return by_id[a] > by_id[b] or by_id[a] == by_id[b] and a > b
  end)
  return ids
end

-- Two runs and their qrels. Run "a" finds the one relevant item of the topics for which
-- `a_is_right(topic)` holds, and run "b" that of the others.
function helper.rival_runs(topics, a_is_right)
  local a, b, qrels = {}, {}, {}
  for number = 1, topics do
    local topic = tostring(number)
    a[topic], b[topic] = { x = 3, z = 2, y = 1 }, { y = 3, z = 2, x = 1 }
    qrels[topic] = { [a_is_right(number) and "x" or "y"] = 1, z = 0 }
  end
  return { { name = "a", scores = a }, { name = "b", scores = b } }, qrels
end

return helper
