local helper = require("spec.support.scores")
local mr = require("moonreel")

describe("aggregates of several sources", function()
  it("take the median of the sources that have the item", function()
    local of = mr.scores.from_table
    local sources = { of { a = 9, b = 1, c = 4 }, of { a = 1, b = 2 }, of { a = 2 }, of {} }
    helper.assert_scores({ a = 2, b = 1.5, c = 4 }, mr.scores.median(sources))
  end)

  it("order by majority so that no item loses to the next, even among cycles", function()
    local random, items, weights = mr.random(6), helper.items(150), { 1, 2, 1.5, 1 }
    local sources, ranks = {}, {}
    for index = 1, #weights do
      sources[index] = helper.stored(random, items, helper.random_table(random, items))
      ranks[index] = sources[index]:ranks():totable()
    end
    local order = mr.scores.majority(sources, weights):ids()
    assert.equal(#mr.scores.count(sources), #order)
    for place = 2, #order do
      local margin = 0
      for index, weight in ipairs(weights) do
        local above = ranks[index][order[place - 1]] or math.huge
        local below = ranks[index][order[place]] or math.huge
        margin = margin + (above < below and weight or below < above and -weight or 0)
      end
      assert.is_true(margin >= 0)
    end
  end)
end)
