local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local native = require("moonreel.native.audio")
local support = require("spec.support")

local function gaussian(seed, rows, scales, offsets)
  return learn.affine(base.random(seed):matrix(rows, #scales, "normal"), scales, offsets)
end

local function changes_in(frames, penalty, shortest)
  return native.changes(frames, base.filled(frames:rows(), 1, 0), penalty, shortest)
end

-- n log|S| / 2, for two columns, with the variances raised by 3%.
local function cost(frames)
  local summary, count, covariance = learn.summarise(frames), frames:rows(), { 0, 0, 0 }
  for _, row in ipairs(frames:totable()) do
    local x, y = row[1] - summary.mean[1], row[2] - summary.mean[2]
    covariance = { covariance[1] + x * x, covariance[2] + x * y, covariance[3] + y * y }
  end
  return count
    * math.log((1.03 ^ 2 * covariance[1] * covariance[3] - covariance[2] ^ 2) / count ^ 2)
    / 2
end

describe("BIC", function()
  it("measures the distance by its formula", function()
    local a, b =
      gaussian(1, 200, { 100, 300 }, { 0, 50 }), gaussian(2, 300, { 200, 100 }, { 400, 900 })
    local gain = cost(base.stack { a, b }) - cost(a) - cost(b)
    local of_b = native.moments(b:slice(1, 100), native.moments(b:slice(101, 300)))
    assert.near(
      gain / (5 * math.log(500) / 2),
      native.bic_distance(native.moments(a), of_b, 1000),
      0.01
    )
  end)

  it("counts neither side as more frames than it is told", function()
    local a, b =
      gaussian(1, 100, { 9, 9 }, { 0, 0 }), native.moments(gaussian(2, 100, { 9, 20 }, { 5, 0 }))
    local thrice = native.moments(base.stack { a, a, a })
    assert.near(
      native.bic_distance(native.moments(a), b, 100),
      native.bic_distance(thrice, b, 100),
      1e-9
    )
  end)

  it("finds changes of mean and of spread to the frame, and none elsewhere", function()
    for seed = 1, 5 do
      local first, second = 100 + 37 * seed, 150 + 11 * seed
      local changes = changes_in(
        base.stack {
          gaussian(seed, first, { 10, 10, 10 }, { 0, 0, 0 }),
          gaussian(seed + 10, second, { 10, 10, 10 }, { 40, 0, -40 }),
          gaussian(seed + 20, 333, { 90, 2, 90 }, { 40, 0, -40 }),
        },
        1,
        100
      )
      support.assert_close({ first, first + second }, changes, 2)
    end
  end)

  it("finds nothing in few frames or constant ones", function()
    for _, count in ipairs { 0, 1, 99, 1000 } do
      assert.same({}, changes_in(base.filled(count, 4, 7), 1, 100))
    end
  end)

  it("stays within its bounds without any penalty", function()
    for count = 40, 200, 7 do
      local previous = 0
      for _, change in ipairs(changes_in(gaussian(count, count, { 9, 9 }, { 0, 0 }), 0, 40)) do
        assert.is_true(previous < change and change < count)
        previous = change
      end
    end
  end)

  it("refuses wrong shapes", function()
    support.raises("at most 32", native.moments, base.filled(2, 33, 0))
    support.raises("the frames", native.changes, { { 0 / 0 } }, { 0 }, 1, 100)
    support.raises("needs a level", native.changes, { { 1 } }, { 0, 0 }, 1, 100)
    local one, two = native.moments { { 1 } }, native.moments { { 1, 2 } }
    support.raises("expected the moments", native.bic_distance, one, two, 9)
  end)
end)
