local base = require("moonreel.native.base")
local native = require("moonreel.native.concepts")
local support = require("spec.support")

describe("weighted_mean", function()
  it("averages what is present", function()
    local a, b =
      base.matrix { { 1, 1 }, { 0 / 0, 0 / 0 }, { 2, 0 / 0 } },
      base.matrix { { 5, 5 }, { 7, 7 }, { 0 / 0, 0 / 0 } }
    local values = native.weighted_mean({ a, b }, { { 3, 1 }, { 1, 0 } }):values()
    assert.same({ 2, 1, 7, 7, 2 }, table.move(values, 1, 5, 1, {}))
    assert(values[6] ~= values[6])
  end)

  it("refuses other shapes", function()
    local a = base.filled(2, 2, 1)
    support.raises(
      "one shape",
      native.weighted_mean,
      { a, base.filled(1, 2, 1) },
      { { 1, 1 }, { 1, 1 } }
    )
    support.raises("1 x 2", native.weighted_mean, { a }, { { 1 } })
  end)
end)

describe("colourfulness", function()
  it("is the chroma that brightness does not explain, and a tenth of the rest", function()
    assert.near(0, native.colourfulness(base.image(2, 1, "\0\0\0\200\200\200")), 1e-6)
    local red = math.sqrt((0.564 * 0.299) ^ 2 + (0.713 * 0.701) ^ 2) * 100
    assert.near(red / 10, native.colourfulness(base.image(1, 1, "\100\0\0")), 1e-4)
    -- Two colours of one brightness: 15 * 0.299 + 7 * 0.114 = 9 * 0.587.
    local opposed = math.sqrt((0.564 * 7) ^ 2 + (0.713 * 15) ^ 2)
    assert.near(opposed, native.colourfulness(base.image(2, 1, "\115\91\107\85\109\93")), 1e-3)
  end)
end)
