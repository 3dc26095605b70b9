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

describe("compete", function()
  it("is the odds of each against all the others", function()
    local given = base.matrix { { 0 / 0, math.log(2), math.log(3), 0 }, { 60, 0, 0, 0 } }
    local result = native.compete(given, 0.5)
    local expected = { math.log(2 / 4.5), math.log(3 / 3.5), math.log(1 / 5.5) }
    support.assert_close(expected, result:slice(1, 1):columns { 2, 3, 4 }, 1e-5)
    support.assert_close({ 60 - math.log(3.5), -60, -60, -60 }, result:row(2), 1e-4)
    assert.equal(1, result:first_nonfinite())
    support.raises("positive odds", native.compete, given, 0)
  end)
end)

describe("project", function()
  local learn, random = require("moonreel.native.learn"), base.random(1)

  local function scaled(rows, cols, scale, offset, type)
    local values = { random:matrix(rows, cols), base.filled(rows, cols, 1) }
    return learn.blend(values, { scale, offset }):astype(type)
  end

  it("is the matrix product, in every variant and at any size", function()
    for _, size in ipairs { { 1, 1, 1 }, { 50, 33, 4 }, { 4, 4096 + 37, 7 }, { 0, 5, 2 } } do
      local rows = size[1] > 0 and scaled(size[1], size[2], 255, 0, "u8")
        or base.filled(0, size[2], 0, "u8")
      local weights = scaled(size[3], size[2], 126, -63, "i8")
      local expected = learn.product(rows:astype("f64"), weights:transpose():astype("f64"))
      support.each_variant(function()
        support.assert_close(expected, native.project(rows, weights), 0)
      end)
    end
  end)

  it("does not saturate at the extremes", function()
    support.each_variant(function()
      local product =
        native.project(base.filled(1, 8192, 255, "u8"), base.filled(1, 8192, -63, "i8"))
      assert.equal(-8192 * 255 * 63, product:get(1))
    end)
  end)

  it("takes histograms as their square roots", function()
    local rows = base.matrix({ { 9, 16, 0 }, { 0, 0, 0 } }):astype("root8")
    support.assert_close(
      { 0.6 + 1.6, 0 },
      native.project(rows, base.matrix({ 1, 2, 3 }, "i8")),
      0.01
    )
    local centred, means = native.centred(rows, 2, 3)
    support.assert_close({ 0.4, 0, -0.4, 0 }, centred, 0.01)
    support.assert_close({ 0.4, 0 }, means, 0.01)
  end)

  it("refuses other types and shapes", function()
    local bytes = base.filled(2, 3, 1, "u8")
    support.raises("u8 or root8", native.project, base.filled(2, 3, 1), base.filled(1, 3, 1, "i8"))
    support.raises("rows of 4", native.project, bytes, base.filled(1, 4, 1, "i8"))
    assert.has_error(function()
      native.centred(bytes, 2, 4)
    end)
  end)
end)

describe("ridge", function()
  it("solves the regularised system", function()
    local gram = base.matrix { { 2, 1 }, { 1, 2 } }
    support.assert_close(
      { 1, 0, 2, -1 },
      native.ridge(gram, base.matrix { { 5, -1 }, { 7, -3 } }, 1),
      1e-12
    )
    support.raises("square", native.ridge, base.filled(2, 3, 1), gram, 1)
    support.raises("positive definite", native.ridge, gram, gram, -5)
  end)
end)
