local base = require("moonreel.native.base")
local mr = require("moonreel")
local native = require("moonreel.native.describe")
local reference = require("spec.native.describe.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local FAMILY = tables.keys(reference.channels)
local ROUNDING = 0.75

local function check_dense(image, opts, expect)
  local _, points = mr.describe.dense(image, opts)
  for _, row in ipairs { 1, (points:rows() + 1) // 2, points:rows() } do
    local expected = expect(points:row(row))
    support.each_variant(function()
      support.assert_close(expected, mr.describe.dense(image, opts):row(row), ROUNDING)
    end)
  end
end

describe("dense SIFT", function()
  it("lies on a grid, scale after scale", function()
    local descriptors, points =
      mr.describe.dense(reference.picture(40, 25, 1), { step = 6, cells = { 6, 8 } })
    assert.same({ 4 * 2 + 3, 128 }, { descriptors:rows(), descriptors:cols() })
    support.assert_close({ 9.5 / 40, 9.5 / 25, 2, 0 }, points:row(1), 1e-6)
    support.assert_close({ 27.5 / 40, 15.5 / 25, 2, 0 }, points:row(8), 1e-6)
    support.assert_close({ 24.5 / 40, 12.5 / 25, 8 / 3, 0 }, points:row(11), 1e-6)
  end)

  it("equals its definition at any size, step, cell and smoothing", function()
    local random = base.random(1)
    for seed = 1, 10 do
      local image = reference.picture(27 + random:integer(45), 27 + random:integer(20), seed)
      local cells, smoothing = { 1 + random:integer(8), 1 + random:integer(8) }, seed % 3 / 10
      check_dense(
        image,
        { step = random:integer(9), cells = cells, smoothing = smoothing },
        function(point)
          return reference.dense_sift(image, point, "sift", smoothing)
        end
      )
    end
  end)

  for _, name in ipairs(FAMILY) do
    it("gives " .. name .. " as SIFT of each channel", function()
      local image = reference.picture(37, 30, 2)
      check_dense(image, { descriptor = name, cells = { 4 }, smoothing = 0.1 }, function(point)
        return reference.dense_sift(image, point, name, 0.1)
      end)
    end)
  end

  it("leaves out the colour channels of a grey picture", function()
    local grey = reference.recolour(reference.picture(30, 30, 3), function(red)
      return red, red, red
    end)
    for _, name in ipairs { "opponent-sift", "c-sift", "rg-sift" } do
      local expected =
        tables.extend(base.filled(1, 256, 0):values(), mr.describe.dense(grey):row(1))
      assert.same(expected, mr.describe.dense(grey, { descriptor = name }):row(1))
    end
  end)
end)

describe("dense SURF", function()
  it("equals its definition", function()
    for seed, cell in ipairs { 2, 5, 6, 9, 12 } do
      local image = reference.picture(40 + seed, 45, seed)
      check_dense(image, { descriptor = "surf", cells = { cell } }, function(point)
        return reference.dense_surf(image, point)
      end)
    end
  end)

  it("is unchanged by the scale and shift of intensity", function()
    local image, opts = reference.picture(50, 40, 1), { descriptor = "surf" }
    local lit = reference.recolour(image, function(r, g, b)
      return 2 * r + 70, 2 * g + 70, 2 * b + 70
    end)
    support.assert_close(mr.describe.dense(image, opts), mr.describe.dense(lit, opts), 1)
  end)
end)

describe("SIFT at points", function()
  it("equals Lowe's definition at any position and angle", function()
    local image, random = reference.picture(45, 38, 4), base.random(4)
    for trial = 1, 10 do
      local scale, opts =
        1.6 * 2 ^ ((trial % 3 - 1) / 3), { descriptor = FAMILY[trial % #FAMILY + 1] }
      local point = { random:uniform(), random:uniform(), scale, 14 * random:uniform() - 7 }
      local expected = reference.keypoint_sift(image, point, opts.descriptor)
      support.each_variant(function()
        support.assert_close(expected, mr.describe.at(image, { point }, opts), ROUNDING)
      end)
    end
  end)

  it("does not depend on the number of threads", function()
    local image, points = reference.picture(60, 50, 5), {}
    for index, point in ipairs(base.random(5):matrix(300, 4):totable()) do
      points[index] = { point[1], point[2], 0.25 + 6 * point[3], 6 * point[4] }
    end
    local function work()
      return mr.describe.at(image, points):bytes()
    end
    assert.equal(support.with_threads(1, work), support.with_threads(3, work))
  end)

  it("takes no points, and the extremes of position and scale", function()
    local image = reference.picture(33, 20, 6)
    assert.equal(0, mr.describe.at(image, {}):rows())
    support.each_variant(function()
      local points = { { 0, 0, 0.25, 0 }, { 1, 1, 16384, 1e30 }, { 1, 0, 40, -3 } }
      assert.equal(3, mr.describe.at(image, points):rows())
    end)
  end)

  it("refuses points that are not points", function()
    local image = reference.picture(20, 20, 6)
    support.raises("fractions of the width", mr.describe.at, image, { { 10, 12, 2, 0 } })
    support.raises("point 1 needs a scale", mr.describe.at, image, { { 0.5, 0.5, 0, 0 } })
    support.raises("finite angle", mr.describe.at, image, { { 0.5, 0.5, 2, math.huge } })
    support.raises("four f32 columns", mr.describe.at, image, { { 0.5, 0.5 } })
  end)
end)

-- van de Sande, Gevers and Snoek's table: each descriptor is listed where it is invariant.
local LIGHTS = {
  ["light intensity"] = { gains = { 3, 3, 3 }, offsets = { 0, 0, 0 }, invariant = FAMILY },
  ["a shift of intensity"] = {
    gains = { 1, 1, 1 },
    offsets = { 150, 150, 150 },
    invariant = { "sift", "opponent-sift", "rgb-sift" },
  },
  ["light colour"] = { gains = { 3, 1, 2 }, offsets = { 0, 0, 0 }, invariant = { "rgb-sift" } },
  ["light colour and shift"] = {
    gains = { 1, 3, 2 },
    offsets = { 90, 5, 40 },
    invariant = { "rgb-sift" },
  },
}

describe("a change of", function()
  local image = reference.picture(60, 48, 7)
  local points = { { 0.3, 0.4, 2, 0 }, { 0.6, 0.5, 3.3, 1 }, { 0.8, 0.7, 1.4, 4 } }

  for title, light in pairs(LIGHTS) do
    it(title .. " alters just the descriptors that it should", function()
      local gains, offsets = light.gains, light.offsets
      local lit = reference.recolour(image, function(r, g, b)
        return gains[1] * r + offsets[1], gains[2] * g + offsets[2], gains[3] * b + offsets[3]
      end)
      for _, name in ipairs(FAMILY) do
        local function describe_both_ways(picture)
          local opts = { descriptor = name }
          return base
            .stack({ mr.describe.dense(picture, opts), (mr.describe.at(picture, points, opts)) })
            :values()
        end
        local before, largest = describe_both_ways(image), 0
        for index, value in ipairs(describe_both_ways(lit)) do
          largest = math.max(largest, math.abs(value - before[index]))
        end
        assert.equal(tables.invert(light.invariant)[name] ~= nil, largest <= 1, name)
      end
    end)
  end
end)

describe("local descriptors", function()
  it("are zero on black, flat and tiny pictures", function()
    for _, size in ipairs { { 1, 1 }, { 1, 50 }, { 50, 1 }, { 2, 3 }, { 64, 48 } } do
      for _, colour in ipairs { { 0, 0, 0 }, { 255, 255, 255 }, { 200, 31, 77 } } do
        local image = reference.paint(size[1], size[2], function()
          return table.unpack(colour)
        end)
        support.each_variant(function()
          for _, name in ipairs(FAMILY) do
            local opts = { descriptor = name }
            assert.matches("^\0+$", mr.describe.dense(image, opts):bytes())
            assert.matches("^\0+$", mr.describe.at(image, { { 0.5, 0.5, 2, 0 } }, opts):bytes())
          end
          assert.matches("^\128+$", mr.describe.dense(image, { descriptor = "surf" }):bytes())
          assert.equal(0, mr.describe.harris_laplace(image):rows())
        end)
      end
    end
  end)

  it("are the same alone and among other requests and images", function()
    local images = { reference.picture(70, 50, 8), reference.picture(41, 63, 9) }
    local requests = {
      { descriptor = "c-sift", cells = { 4, 8 } },
      { descriptor = "sift", sampler = "harris-laplace" },
      { descriptor = "rg-sift", sampler = "harris-laplace" },
      { descriptor = "rgb-sift", sampler = "harris-laplace", limit = 5 },
      { descriptor = "surf", cells = { 6 } },
    }
    for r, together in ipairs(native.local_descriptors(images, requests)) do
      for i, image in ipairs(images) do
        local alone = native.local_descriptors({ image }, { requests[r] })[1]
        assert.is_true(alone.points[1]:rows() > 0)
        assert.equal(alone.descriptors[1]:bytes(), together.descriptors[i]:bytes())
        assert.equal(alone.points[1]:bytes(), together.points[i]:bytes())
      end
    end
  end)

  it("name what is wrong with a call", function()
    local image = reference.picture(20, 20, 1)
    support.raises("expected an image", mr.describe.dense, "frame.jpg")
    support.raises(
      "did you mean 'opponent-sift'",
      mr.describe.dense,
      image,
      { descriptor = "opponentsift" }
    )
    support.raises("did you mean 'step'", mr.describe.dense, image, { stpe = 4 })
    support.raises("cells must list 1 to 8 sizes", mr.describe.dense, image, { cells = {} })
    support.raises("must be at least 2", mr.describe.dense, image, { cells = { 1 } })
    support.raises("only sampled densely", mr.describe.at, image, {}, { descriptor = "surf" })
    local huge = base.image(4097, 4096, ("\0"):rep(3 * 4097 * 4096))
    support.raises("too large to describe", mr.describe.dense, huge)
    local large = base.image(3000, 2000, ("\0"):rep(3 * 3000 * 2000))
    support.raises("use a larger step", mr.describe.dense, large, { step = 1 })
  end)
end)
