local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local support = require("spec.support")

local function pairwise(a, b, term)
  local values = {}
  for _, x in ipairs(a:totable()) do
    for _, y in ipairs(b:totable()) do
      local sum = 0
      for k = 1, #x do
        sum = sum + term(x[k], y[k])
      end
      values[#values + 1] = sum
    end
  end
  return values
end

local TERMS = {
  dot_products = function(x, y)
    return x * y
  end,
  squared_distances = function(x, y)
    return (x - y) ^ 2
  end,
  intersections = math.min,
}

describe("kernel arithmetic", function()
  for name, term in pairs(TERMS) do
    it("computes " .. name .. " by their formula, on odd sizes", function()
      for _, size in ipairs { { 1, 1, 1 }, { 5, 3, 17 }, { 37, 2, 8 }, { 270, 9, 3 }, { 0, 4, 2 } } do
        local random = base.random(size[1])
        local a, b = random:matrix(size[1], size[3]), random:matrix(size[2], size[3])
        local across, within = pairwise(a, b, term), pairwise(a, a, term)
        support.each_variant(function()
          support.assert_close(across, native[name](a, b), 1e-5)
          support.assert_close(within, native[name](a), 1e-5)
          assert.equal(native[name](a), native[name](a):transpose())
        end)
      end
      support.raises("cannot compare", native[name], { 1, 2 }, { 1 })
    end)
  end

  it("keeps small distances between points far from the origin", function()
    local distances = native.squared_distances { { 1e4, 1e4 }, { 1e4 + 1, 1e4 } }
    support.assert_close({ 0, 1, 1, 0 }, distances, 1e-5)
  end)

  it("blends chosen rows and columns, and exponentiates", function()
    local random = base.random(3)
    local a, b = random:matrix(40, 23), random:matrix(40, 23, "normal")
    local rows, cols, expected = { 40, 2, 2, 17 }, random:sample(23, 13):values(), {}
    for _, i in ipairs(rows) do
      for _, j in ipairs(cols) do
        expected[#expected + 1] = math.exp(-9 * a:get(i, j) + 0.1 * b:get(i, j))
      end
    end
    support.each_variant(function()
      local how = { rows = rows, cols = cols, exponential = true }
      support.assert_close(expected, native.blend({ a, b }, { -9, 0.1 }, how), 1e-6)
      local far = native.blend({ base.matrix { 1e30 } }, { -1 }, { exponential = true })
      support.assert_close({ 0 }, far, 1e-30)
    end)
    support.raises("one shape", native.blend, { a, b:slice(2) }, { 1, 1 })
    support.raises("not from 1 to 40", native.blend, { a }, { 1 }, { rows = { 41 } })
  end)

  it("multiplies across tiles, with the same result on any number of threads", function()
    local a, b = base.random(1):matrix(3, 300), base.random(2):matrix(1030, 3)
    local function multiply()
      return native.product(a, b, { transpose_a = true, transpose_b = true })
    end
    assert.equal(support.with_threads(1, multiply), support.with_threads(3, multiply))
    local expected = pairwise(a:transpose():slice(299), b, TERMS.dot_products)
    support.assert_close(expected, multiply():slice(299), 1e-5)
    support.raises("cannot multiply", native.product, a, b)
  end)
end)
