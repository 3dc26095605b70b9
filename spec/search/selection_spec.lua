local invented = require("spec.support.invented")
local mr = require("moonreel")
local naming = require("moonreel.search.naming")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function within(first, last, inside, outside)
  return function(position)
    return position >= first and position <= last and inside or outside
  end
end

-- Shots 1 to 10 show dogs, the first three with walkers; 11 to 25 show walkers alone.
local c = invented.collection(10, 10)
invented.concepts(c, {
  dog = within(1, 10, 0.6, 0.02),
  people_walking = function(position)
    return (position <= 3 or position > 10 and position <= 25) and 0.95 or 0.005
  end,
  outdoor = within(1, 80, 0.45, 0.9),
  Car = within(51, 60, 0.9, 0.01),
})

local function selected(topic, opts)
  return tables.pluck(mr.search.select_concepts(c, topic, opts), "name")
end

describe("naming", function()
  local function coverage(text, name)
    return (naming(text, { name })[name] or { coverage = 0 }).coverage
  end

  it("matches inflections, synonyms and names of several words", function()
    assert.equal(1, coverage("two geese", "goose"))
    assert.equal(1, coverage("an aeroplane flies", "Airplane_Flying"))
    assert.equal(1, coverage("fire trucks", "FireEngine"))
    assert.equal(1, coverage("a ship", "Boat/Ship"))
    assert.equal(1, coverage("a class room", "classroom"))
    assert.equal(1, coverage("people walking", "person_walking"))
    assert.equal(0.5, coverage("dogs walk", "people-walking"))
  end)

  it("leaves out rare meanings, stop words and parts of words", function()
    assert.equal(0, coverage("a dog", "frankfurter"))
    assert.equal(0, coverage("out of the way", "top_of_the_hill"))
    assert.equal(0, coverage("a carpet", "car"))
    assert.equal(0, coverage("", "?"))
  end)
end)

describe("concept selection", function()
  it("selects by synonym, and says why", function()
    local selection = mr.search.select_concepts(c, "Find shots of automobiles")
    assert.same({ name = "Car", weight = 1, why = "named by 'automobiles'" }, selection[1])
    assert.matches("Car +1.000 +named by", tostring(selection))
  end)

  it("passes over a named concept of low information, unless there is no other", function()
    assert.same({ "dog" }, selected("a dog, outdoor"))
    assert.same({ "dog", "outdoor" }, selected("a dog, outdoor", { information = 0.5 }))
    assert.same({ "outdoor" }, selected("outdoor"))
    assert.same({}, selected("a piano"))
  end)

  it("selects by the mean score on the examples", function()
    local topic = { examples = { "s1", "s2", "s4" } }
    assert.same({ "dog", "people_walking" }, selected(topic))
    assert.same({ "people_walking" }, selected(topic, { threshold = 0.62 }))
    assert.equal("0.63 on the examples", mr.search.select_concepts(c, topic)[2].why)
  end)

  it("multiplies the selected detectors", function()
    local found = mr.search.detectors(c, { text = "dogs", concepts = { "outdoor" } })
    assert.near(0.6 * 0.45, found:get("s1"), 1e-6)
    assert.near(0.02 * 0.9, found:get("s99"), 1e-6)
  end)

  it("keeps walkers from spoiling a query for dogs when it is weighted", function()
    local topic = { text = "dogs walking or running", examples = { "s1", "s2", "s4" } }
    local plain = mr.search.detectors(c, topic)
    local weighted = mr.search.detectors(c, topic, { selector = "weighted" })
    assert.is_true(plain:get("s11") > plain:get("s5"))
    assert.is_true(weighted:get("s5") > weighted:get("s11"))
    assert.is_true(weighted:get("s1") > weighted:get("s5"))
    local by_text = mr.search.detectors(c, topic.text, { selector = "weighted" })
    assert.is_true(by_text:get("s5") > by_text:get("s11"))
  end)

  it("takes a user's selector, and checks its answer", function()
    local function rarest(evidence)
      table.sort(evidence, function(a, b)
        return a.prior < b.prior
      end)
      return { { name = evidence[1].name, weight = 0.5 } }
    end
    assert.near(0.5 + 0.5 * 0.6, mr.search.detectors(c, "", { selector = rarest }):get("s1"), 1e-6)
    support.raises("did you mean 'dog'", mr.search.detectors, c, "", {
      selector = function()
        return { "dogg" }
      end,
    })
    support.raises("did you mean 'weighted'", selected, "dog", { selector = "weigted" })
  end)

  it("reads detectors that were stored apart, or replaced", function()
    local other = invented.collection(1, 4)
    invented.concepts(other, { a = within(1, 1, 1, 0), b = within(1, 1, 1, 0) })
    invented.concepts(other, { a = within(2, 2, 1, 0) })
    local stored = require("moonreel.search.concept_scores")
    assert.same({ { 1, 0 }, { 0, 1 } }, stored.of_shots(other, { 2, 1 }):totable())
    other:save_detectors { concepts = { { name = "c" } }, blocks = {} }
    for _, position in ipairs { 1, 4, 3 } do
      local block =
        { scores = mr.matrix.new { position / 8 }, positions = mr.matrix.new({ position }, "i32") }
      other:detector_sets()[3]:add_scores { block }
    end
    assert.same(
      { 3 / 8, 1 / 8, 4 / 8 },
      stored.of_shots(other, { 3, 1, 4 }):columns({ 3 }):values()
    )
    assert.near(1 / 3, stored.prior(other, "c"), 1e-9)
  end)

  it("is measured against a mapping", function()
    local mapping = support.write("map.csv", "topic,concept\n1,dog\n1,outdoor\n2,Car\n")
    local report =
      mr.search.evaluate_selection(c, { "dogs and cars", "a car", "unmapped" }, mapping)
    assert.same(
      { { "outdoor" }, { "Car" }, 0.5 },
      { report[1].missed, report[1].wrong, report[1].f1 }
    )
    assert.same({ 2, 0.75, 0.75 }, { #report, report.precision, report.recall })
    assert.matches("mean +0.750", tostring(report))
  end)
end)

describe("model vectors", function()
  it("scores by the distance between concept scores", function()
    local found = mr.search.model_vectors(c, { examples = { "s5" } })
    assert.near(1, found:get("s6"), 1e-5)
    assert.near(math.exp(-(0.58 ^ 2 + 0.945 ^ 2)), found:get("s11"), 1e-5)
  end)
end)
