local base = require("moonreel.native.base")
local catalogue = require("moonreel.eval.catalogue")
local eval = require("moonreel.eval")
local measures = require("moonreel.eval.measures")
local native = require("moonreel.native.eval")
local scores = require("moonreel.scores")
local support = require("spec.support")

local function ranked(ids)
  local values = {}
  for rank, id in ipairs(ids) do
    values[id] = -rank
  end
  return scores.from_table(values)
end

-- The definitions, on a list of ids in order.
local function reference(ids, grades)
  local gains, relevant, found, precisions, dcg, ideal = {}, 0, 0, 0, 0, 0
  for _, grade in pairs(grades) do
    gains[#gains + 1] = -math.max(grade, 0)
    relevant = relevant + (grade > 0 and 1 or 0)
  end
  table.sort(gains)
  local values = { P_5 = 0, recip_rank = 0 }
  for rank, id in ipairs(ids) do
    if (grades[id] or 0) > 0 then
      found = found + 1
      precisions, dcg = precisions + found / rank, dcg + grades[id] / math.log(rank + 1, 2)
      values.P_5 = rank <= 5 and found / 5 or values.P_5
      values.recip_rank = math.max(values.recip_rank, 1 / rank)
    end
  end
  for rank, gain in ipairs(gains) do
    ideal = ideal - gain / math.log(rank + 1, 2)
  end
  values.map, values.ndcg = precisions / math.max(relevant, 1), ideal > 0 and dcg / ideal or 0
  return values
end

local function random_topic(random)
  local ids, grades = {}, {}
  for document = 1, random:integer(40) do
    if random:uniform() < 0.7 then table.insert(ids, random:integer(#ids + 1), "d" .. document) end
    grades["d" .. document] = random:uniform() < 0.8 and random:integer(5) - 2 or nil
  end
  return ids, grades
end

describe("measures", function()
  it("agree with their definitions on random rankings", function()
    local random = base.random(1)
    for _ = 1, 200 do
      local ids, grades = random_topic(random)
      for name, expected in pairs(reference(ids, grades)) do
        assert.near(expected, eval.measure(name)(ranked(ids), eval.judgements(grades)), 1e-12, name)
      end
    end
  end)

  it("are all finite, on empty rankings and judgements too", function()
    local random, all = base.random(2), measures.select { "all_trec", "sample_eval", "xinfAP" }
    for round = 1, 40 do
      local ids, grades = random_topic(random)
      local judgements = eval.judgements(round % 4 == 0 and {} or grades)
      local judged =
        native.judge(judgements, round % 3 > 0 and ranked(ids) or nil, { level = round % 3 })
      for _, measure in ipairs(all) do
        local value = measure.family[2] and measures.value(measure, judged) or 0
        if value ~= value or math.abs(value) == math.huge then
          assert.equal("finite", value, measure.name)
        end
      end
    end
  end)

  it("infer AP and nDCG themselves when everything is judged", function()
    local grades, ids = { a = 2, b = 0, c = 1, d = 1 }, { "b", "c", "x", "a" }
    local expected = reference(ids, grades)
    for inferred, plain in pairs { infAP = "map", xinfAP = "map", infNDCG = "ndcg" } do
      assert.near(
        expected[plain],
        eval.measure(inferred)(ranked(ids), eval.judgements(grades)),
        1e-4
      )
    end
  end)

  it("weigh a sampled stratum by its sampling rate, up to the cap", function()
    local judgements = native.parse_qrels("1 0 a 1 1\n1 0 b 2 1\n1 0 c 2 -1\n", "qrels")["1"]
    local run = ranked { "a", "x", "b" } -- b stands for 2 documents, so R is about 3
    assert.near((1 + 2 * 2 / 3) / 3, eval.measure("infAP")(run, judgements), 1e-4)
    assert.near(1 / 2, eval.measure("infAP", { cap = 2 })(run, judgements), 1e-4)
  end)

  it("cut at the depth first, and then remove what is unjudged", function()
    local judgements, run = eval.judgements { a = 1, b = -1, c = 1 }, ranked { "x", "b", "a", "c" }
    assert.equal(0.5, eval.measure("map", { depth = 3, judged_only = true })(run, judgements))
    assert.equal(1, eval.measure("P_2", { judged_only = true })(run, judgements))
  end)

  it("break ties by id, descending", function()
    local tied, rank = scores.from_table { a = 1, b = 1, B = 1 }, eval.measure("recip_rank")
    assert.equal(1, rank(tied, eval.judgements { b = 1 }))
    assert.equal(1 / 3, rank(tied, eval.judgements { B = 1 }))
  end)

  it("survive any parameters", function()
    local judged = native.judge(eval.judgements { a = 1, b = 0 }, ranked { "b", "a" })
    for _, family in ipairs(catalogue.families) do
      for _, odd in ipairs(family[2] and { 0 / 0, math.huge, -math.huge, -1, 1e300 } or {}) do
        assert.is_number(judged:measure(family[2], { odd, odd, odd, odd, odd }))
      end
    end
    support.raises("too few parameters", judged.measure, judged, "utility", { 1 })
    support.raises("unknown formula", judged.measure, judged, "nothing", {})
    support.raises("expected one topic's Judgements", eval.measure("map"), nil, { a = 1 })
    support.raises("Scores", eval.measure("map"), {}, eval.judgements {})
  end)
end)

describe("Judgements", function()
  local judgements = eval.judgements { a = 2, b = 0, c = -5, d = 1 }

  it("give grades", function()
    assert.same({ 4, 2, -1 }, { #judgements, judgements:get("a"), judgements:get("c") })
    assert.is_nil(judgements:get("x"))
    assert.same({ "a" }, judgements:relevant(2))
    assert.same({ -2, -1, 1 }, judgements:grades(ranked { "x", "c", "d", "a" }, 3))
    assert.equal("Judgements: 2 relevant, 1 not, 1 unjudged", tostring(judgements))
  end)

  it("leave documents out of the pool", function()
    local rest = judgements:without { "a", "x" }
    assert.same({ 3, { "d" } }, { #rest, rest:relevant() })
    assert.equal(1, eval.measure("map")(ranked { "d" }, rest))
  end)

  it("refuse what is no grade", function()
    support.raises("not a whole number", eval.judgements, { a = 0.5 })
    support.raises("an id cannot be a number", eval.judgements, { "a" })
    support.raises("an id is a string", judgements.without, judgements, { 1 })
    local many = {}
    for grade = 1, 1024 do
      many["d" .. grade] = grade
    end
    support.raises("more than 1023 different grades", eval.judgements, many)
  end)
end)
