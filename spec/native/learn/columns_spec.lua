local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local support = require("spec.support")

local NAN = 0 / 0

describe("column arithmetic", function()
  it("summarises the values that are present", function()
    local summary = native.summarise(base.matrix { { 1, NAN }, { NAN, NAN }, { 5, NAN } })
    local expected =
      { mean = { 3, 0 }, deviation = { 2, 0 }, lowest = { 1, 0 }, highest = { 5, 0 } }
    assert.same(expected, summary)
  end)

  it("scales columns, and applies sigmoids", function()
    local values = base.matrix { { 1, 2 }, { 3, 4 } }
    assert.same({ 3, -2, 7, -4 }, native.affine(values, { 2, -1 }, { 1, 0 }):values())
    local expected = { 0.5, 1, 1 / (1 + math.exp(-2)), 1 }
    support.assert_close(expected, native.sigmoid(values, { -1, -1e30 }, { 1, 0 }), 1e-7)
  end)

  it("merges the values that are present", function()
    local parts = { base.matrix { 2, NAN, NAN }, base.matrix { 4, 5, NAN } }
    for rule, first in pairs { mean = 3, max = 4, min = 2, product = 8, first = 2 } do
      local merged = native.merge(parts, rule):values()
      assert.same({ first, 5, true }, { merged[1], merged[2], merged[3] ~= merged[3] })
    end
  end)

  it("assembles pieces", function()
    local row, cell =
      { values = { 1, 2 }, rows = { 2 } }, { values = { 9 }, rows = { 2 }, cols = { 1 } }
    assert.same({ 0, 0, 9, 2 }, native.assemble(2, 2, { row, cell }, 0):values())
    support.raises("expected a matrix of 1 x 3", native.assemble, 2, 3, { row })
  end)

  it("bins values and finds rows", function()
    local bins = native.bins(base.matrix { { 0.4, 1 }, { NAN, NAN }, { -1, 0.7 } }, 2)
    assert.same({ { 1, 0, 0, 1 }, { 0, 0, 0, 0 }, { 1, 0, 0, 1 } }, bins:totable())
    assert.same({ 1, 3 }, native.nonzero_rows(bins):values())
  end)
end)
