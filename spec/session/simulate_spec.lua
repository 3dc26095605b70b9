local fixture = require("spec.session.fixture")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("the simulated user", function()
  local c = fixture.collection(invented.clusters(200, 32, 5, 1.5))

  local function class(number, last)
    local grades = {}
    for position = 1, last or 200 do
      grades["s" .. position] = position % 5 == number and 1 or 0
    end
    return grades
  end

  local function in_order(collection)
    return -mr.scores.dense(collection:items(), mr.matrix.sequence(1, 200):astype("f64"))
  end

  local function simulate(opts)
    local given =
      { collection = c, topics = { a = "x" }, qrels = { a = class(0) }, strategy = in_order }
    return mr.session.simulate(tables.merge(given, opts))
  end

  it("counts what each rule shows, and never a shot twice", function()
    local calls = {}
    local function oracle(collection, evidence)
      calls[#calls + 1] = { #evidence.positives, #evidence.passed }
      return collection:concept("dog")
    end
    local result = simulate { rules = { oracle = oracle }, seen = 65, page = 20 }
    assert.same({ 20, 40, 60, 65 }, result.seen)
    assert.same({ 4, 8, 12, 13 }, result.rules[1].found)
    assert.same({ 4, 24, 40, 40 }, result.rules[2].by_topic.a)
    assert.same({ { 4, 16 }, { 24, 16 }, { 40, 20 } }, calls)
    assert.matches("oracle +4.0 +24.0 +40.0 +40.0", tostring(result))
  end)

  it("is not shown the examples' videos, nor unjudged shots if told so", function()
    local topics = { { id = "a", text = "", examples = { "s5" } } }
    local result = simulate { topics = topics, qrels = { a = class(0, 100) }, rules = {} }
    assert.same({ 18, 18 }, { result.relevant, result.rules[1].found[10] })
    local late = { a = { s150 = 0, s160 = 1, s170 = -1, s180 = 1 } }
    assert.same(
      { 1, 2 },
      simulate({ qrels = late, judged_only = true, page = 2, seen = 4 }).rules[1].found
    )
  end)

  it("finds more with the SVM than without", function()
    local topics, qrels = {}, {}
    for number = 0, 9 do
      topics["t" .. number], qrels["t" .. number] = "x", class(number % 5)
    end
    local rules = simulate({ topics = topics, qrels = qrels, seen = 40, page = 10 }).rules
    assert.near(8, rules[1].found[4], 1e-9)
    assert.is_true(rules[2].found[4] > 24)
    assert.near(2 / 2 ^ 10, rules[2].p, 1e-9)
    support.raises("did you mean 'svm'", simulate, { rules = { a = "smv" } })
  end)
end)
