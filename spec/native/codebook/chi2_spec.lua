local base = require("moonreel.native.base")
local native = require("moonreel.native.codebook")
local reference = require("spec.native.codebook.reference")
local support = require("spec.support")

local function assert_formula(a, b)
  local expected, others = {}, (b or a):totable()
  for _, x in ipairs(a:totable()) do
    for _, y in ipairs(others) do
      expected[#expected + 1] = reference.chi2(x, y)
    end
  end
  support.each_variant(function()
    local got = native.chi2(a, b)
    assert.same({ a:rows(), #others }, { got:rows(), got:cols() })
    local worst = 0
    for index, value in ipairs(got:values()) do
      local error = math.abs(value - expected[index]) / (expected[index] + 1e-300)
      worst = error <= worst and worst or error
    end
    assert.near(0, worst, 1e-4)
  end)
end

describe("chi-square distances", function()
  it("match a case worked by hand", function()
    local got = native.chi2({ { 1, 0, 3, 0 } }, { { 3, 2, 3, 0 }, { 0, 0, 0, 0 } })
    assert.same({ 3, 4 }, got:values())
  end)

  it("follow the formula at odd sizes, for either type on either side", function()
    local random = base.random(1)
    local sizes = { { 1, 70, 301 }, { 40, 2, 7 }, { 5, 33, 131 }, { 67, 9, 260 }, { 6, 6, 2 } }
    for _, size in ipairs(sizes) do
      for _, types in ipairs { { "f32", "f32" }, { "root8", "root8" }, { "f32", "root8" } } do
        assert_formula(
          reference.histograms(random, size[1], size[3], types[1]),
          reference.histograms(random, size[2], size[3], types[2])
        )
      end
    end
  end)

  it("hold for wide rows", function()
    assert_formula(reference.histograms(base.random(2), 5, 33000, "root8"))
  end)

  it("keep their precision for rows that are nearly equal", function()
    local random = base.random(3)
    local shared = reference.histograms(random, 1, 500, "f32"):values()
    assert_formula(reference.generate(12, 500, "f32", function(row, col)
      return shared[col] * (1 + random:uniform() * 2 ^ -row)
    end))
  end)

  it("hold for rows of very different sizes, empty rows and negative zeros", function()
    local random, sizes = base.random(4), { 1e25, 1e9, 1, 1, 1e-9, 1e-20, 1e-20, 0, -0.0 }
    assert_formula(reference.generate(#sizes, 21, "f32", function(row)
      return sizes[row] * random:uniform()
    end))
    assert_formula(base.filled(7, 9, 0))
    assert_formula(base.filled(7, 9, 0, "root8"), reference.histograms(random, 8, 9, "root8"))
  end)

  it("are exactly symmetric, whatever the threads", function()
    local rows = reference.histograms(base.random(5), 531, 19, "root8")
    support.each_variant(function()
      local function on(threads, other)
        return support.with_threads(threads, function()
          return native.chi2(rows, other)
        end)
      end
      local all, some = on(1), rows:slice(3, 140)
      assert.equal(base.digest(all), base.digest(all:transpose()))
      assert.equal(base.digest(all), base.digest(on(7)))
      assert.equal(base.digest(on(1, some)), base.digest(on(7, some)))
      support.assert_close(all:transpose():slice(3, 140), on(1, some):transpose(), 1e-5)
    end)
  end)

  it("are empty for no rows", function()
    local got = native.chi2(base.filled(0, 3, 0), base.filled(2, 3, 0))
    assert.same({ 0, 2 }, { got:rows(), got:cols() })
  end)

  it("refuse what is not a histogram", function()
    support.raises("3 bins with histograms of 2", native.chi2, { { 1, 2, 3 } }, { { 1, 2 } })
    for _, bad in ipairs { -1e-9, 0 / 0, math.huge } do
      for _, count in ipairs { 1, 9 } do
        local good = base.filled(count, 2, 1)
        local spoilt = base.stack { good, base.matrix { 1, bad } }
        support.raises(("row %d holds"):format(count + 1), native.chi2, good, spoilt)
        support.raises(("row %d holds"):format(count + 1), native.chi2, spoilt)
      end
    end
  end)
end)
