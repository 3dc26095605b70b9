local helper = require("spec.support.scores")
local mr = require("moonreel")
local support = require("spec.support")

local of, assert_scores = mr.scores.from_table, helper.assert_scores

describe("Scores", function()
  it("are aligned by id, never by position", function()
    local forwards = mr.scores.dense(mr.scores.items { ids = { "a", "b" } }, { 1, 2 })
    local backwards = mr.scores.dense(mr.scores.items { ids = { "c", "b", "a" } }, { 5, 10, 20 })
    assert_scores({ a = 21, b = 12, c = 5 }, forwards + backwards)
  end)

  it("never let absence count for more than being last", function()
    local likelihood, other = of { a = -1, b = -9 }, of { a = 1, b = 1, c = 1 }
    assert_scores({ a = 0, b = -8, c = -8 }, likelihood + other)
    assert_scores({ a = 0, b = -8, c = 3 }, likelihood:fill(2) + other)
    assert_scores({ a = -1, b = -9, c = 1 }, likelihood | of { c = 1 })
  end)

  it("add up to the same in any order", function()
    local a, b, c = of { x = -1, y = -4 }, of { y = 3, x = -2, z = 1 }, of { w = -5, x = 2 }
    local expected = { x = -1, y = -6, z = -8, w = -11 }
    assert_scores(expected, a + b + c)
    assert_scores(expected, c + (b + a))
    assert_scores(expected, (c + a) + b)
  end)

  it("treat masks as logic, in which an absent item is false", function()
    local a, b = of { x = 1, y = 1, z = 0 }, of { x = 1, w = 1 }
    assert_scores({ x = 1, y = 0, z = 0, w = 0 }, a & b)
    assert_scores({ x = 1, y = 1, z = 0, w = 1 }, a | b)
    assert_scores({ x = 0, y = 1, z = 0, w = 0 }, a & ~b)
  end)

  it("filter, map and pool repeated positions", function()
    local scores = of { a = 1, b = 2, c = 3 }
    assert_scores({ a = 1 }, scores:only { "a", "z" })
    assert_scores({ b = 2, c = 3 }, scores:without(of { a = 0, z = 1 }))
    local function square_of_odd(score)
      return score % 2 == 1 and score * score or nil
    end
    assert_scores({ a = 1, c = 9 }, scores:map(square_of_odd))
    local items = scores:items()
    assert_scores({ b = 5 }, mr.scores.sparse(items, { 2, 0, 2 }, { 1, 9, 5 }))
    assert_scores({ b = 3 }, mr.scores.sparse(items, { 2, 0, 2 }, { 1, 9, 5 }, "mean"))
  end)

  it("print in the order that is evaluated and exported, ties included", function()
    local tied = of { doc1 = 1, doc10 = 1, doc2 = 1, other = 2 }
    local order = "other.*doc2.*doc10.*doc1%f[%D]"
    assert.matches(order, tostring(tied))
    assert.matches(order, mr.eval.format_run { q = tied })
    assert.equal(1 / 4, mr.eval.evaluate({ q = tied }, { q = { doc1 = 1 } }).all.map)
    assert.matches("2 more results", tied:table(2))
    assert.equal("no results", tostring(of {}))
  end)

  it("explain misuse", function()
    local scores = of { a = 1 }
    for text, expression in pairs {
      ["did you mean 'minmax'"] = "s:minmx()",
      ["use s:lt(x)"] = "s > 1",
      ["not with a table"] = "s + {}",
      ["not with NaN"] = "s * (0 / 0)",
      ["divided by zero"] = "s / 0",
      ["say how many"] = "s:top()",
      ["must return a number"] = "s:map(tostring)",
      ["appears twice"] = "mr.scores.items { ids = { 'a', 'a' } }",
      ["2 scores were given for 1"] = "mr.scores.dense(s:items(), { 1, 2 })",
      ["must be a number"] = "mr.scores.from_table { a = '1' }",
    } do
      local names = { s = scores, mr = mr, tostring = tostring }
      support.raises(text, load("return " .. expression, expression, "t", names))
    end
  end)
end)
