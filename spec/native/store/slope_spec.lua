local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local store = require("moonreel.native.store")
local support = require("spec.support")

local function codes(random, rows, dims)
  local spread, centre = base.filled(1, dims, 254), base.filled(1, dims, -127)
  return learn.affine(random:matrix(rows, dims), spread, centre):astype("i8")
end

describe("scan_slope", function()
  it("follows its formula in every variant, across blocks", function()
    local random = base.random(1)
    for _, dims in ipairs { 1, 31, 32, 70, 256 } do
      local blocks = { codes(random, 259, dims), codes(random, 3, dims) }
      local slope, gamma, expected, results = codes(random, 1, dims):values(), 1e-4 / dims, {}, {}
      slope[1] = 127 -- so that rounding to bytes changes nothing
      for row, code in ipairs(base.stack(blocks):totable()) do
        local dot, norm = 0, 0
        for index, value in ipairs(code) do
          dot, norm = dot + value * slope[index], norm + value * value
        end
        expected[row] = math.exp(-gamma * norm) * (500 + dot)
      end
      support.each_variant(function()
        results[#results + 1] = store.scan_slope(blocks, slope, 500, gamma):values()
        for row, value in ipairs(results[#results]) do
          assert.near(expected[row], value, 0.03 * math.abs(expected[row]) + 1e-3)
        end
        assert.same(results[1], results[#results])
      end)
    end
  end)

  it("does not overflow on the largest codes", function()
    local largest, slope = base.filled(4, 64, -127, "i8"), base.filled(1, 64, -127)
    support.each_variant(function()
      assert.equal(64 * 127 * 127, store.scan_slope({ largest }, slope, 0, 0):get(4))
    end)
  end)

  it("takes a flat slope and no rows, and refuses misuse", function()
    local block = base.filled(2, 3, 1, "i8")
    assert.same({ 2, 2 }, store.scan_slope({ block }, { 0, 0, 0 }, 2, 0):values())
    assert.equal(0, store.scan_slope({}, { 1 }, 0, 0):rows())
    support.raises("signed bytes", store.scan_slope, { block }, { 1, 2 }, 0, 0)
    support.raises("one row", store.scan_slope, { block }, block, 0, 0)
    assert.is_false((pcall(store.scan_slope, { block }, { 1, 2, 0 / 0 }, 0, 0)))
  end)
end)
