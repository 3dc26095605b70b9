local base = require("moonreel.native.base")
local support = require("spec.support")

describe("Matrix", function()
  local m = base.matrix { { 1, 2, 3 }, { 4, 5, 6 } }

  it("selects and rearranges", function()
    assert.same({ { 4, 5, 6 }, { 1, 2, 3 } }, m:take({ 2, 1 }):totable())
    assert.same({ { 3, 1 }, { 6, 4 } }, m:columns({ 3, 1 }):totable())
    assert.same({ { 1, 4 }, { 2, 5 }, { 3, 6 } }, m:transpose():totable())
    assert.same({ { 1, 2 }, { 3, 4 }, { 5, 6 } }, m:reshape(3, 2):totable())
    assert.equal(m, base.stack { m:slice(1, 1), m:slice(2) })
    assert.equal(m, base.beside { m:columns { 1 }, m:columns { 2, 3 } })
    assert.equal(0, m:slice(3):rows())
  end)

  it("transposes twice into itself, at any size and type", function()
    local random = base.random(1)
    for _, type in ipairs { "f32", "f64", "i8" } do
      local x = random:matrix(random:integer(90), random:integer(90), "normal"):astype(type)
      assert.equal(x, x:transpose():transpose())
    end
  end)

  it("rounds and saturates into integer types", function()
    assert.same({ 0, 2, 255, 0 }, base.matrix({ -3, 1.6, 1e30, 0 / 0 }, "u8"):values())
  end)

  it("keeps root8 histograms within half a step of their square roots", function()
    local values = base.random(2):matrix(1, 500):values()
    local top, total = math.max(table.unpack(values)), 0
    local read = base.matrix(values):astype("root8"):values()
    local read_top = math.max(table.unpack(read))
    for i, value in ipairs(values) do
      total = total + read[i]
      assert.near(math.sqrt(value / top), math.sqrt(read[i] / read_top), 0.501 / 255)
    end
    assert.near(1, total, 1e-9)
    assert.same({ 0, 0 }, base.matrix({ 0, -1 }, "root8"):values())
  end)

  it("keeps a view's data alive", function()
    local view = base.filled(1000, 100, 7):slice(1000)
    collectgarbage()
    assert.equal(7, view:get(1, 100))
  end)

  it("refuses bad input", function()
    support.raises("row 2 must be a list of 2 numbers", base.matrix, { { 1, 2 }, { 3 } })
    support.raises("index 3 is not from 1 to 2", m.take, m, { 3 })
    support.raises("not enough memory", base.filled, 2000000000, 2000000000, 0)
    support.raises("expected 8 bytes", base.from_bytes, "abc", "f32", 1, 2)
    assert.equal(2, base.matrix({ { 1 }, { math.huge } }):first_nonfinite())
  end)
end)

describe("Random", function()
  it("repeats for a seed, and differs between streams", function()
    assert.equal(base.random(5):matrix(3, 3), base.random(5):matrix(3, 3))
    assert.not_equal(base.random(5):matrix(3, 3), base.random(5, 1):matrix(3, 3))
  end)

  it("samples a few of very many, in order and from the whole range", function()
    local drawn, bound = base.random(1):sample((1 << 31) - 1, 1000):values(), 1 << 31
    for index = 2, #drawn do
      assert.is_true(drawn[index] > drawn[index - 1])
      assert.near(index / #drawn, drawn[index] / bound, 0.06) -- Kolmogorov's bound at p = 0.002
    end
  end)

  it("samples evenly without repeats", function()
    local random, times = base.random(3), { 0, 0, 0, 0, 0 }
    for _ = 1, 5000 do
      local a, b = table.unpack(random:sample(5, 2):values())
      assert(a < b)
      times[a], times[b] = times[a] + 1, times[b] + 1
    end
    support.assert_close({ 2000, 2000, 2000, 2000, 2000 }, times, 150)
  end)
end)
