local formulas = require("spec.native.describe.formulas")
local mr = require("moonreel")
local native = require("moonreel.native.describe")
local pool = require("moonreel.describe.pool")
local reference = require("spec.native.describe.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function divided(across, down)
  local parts = {}
  for index = 0, across * down - 1 do
    local x, y = index % across, index // across
    parts[index + 1] = { x / across, y / down, (x + 1) / across, (y + 1) / down }
  end
  return parts
end

local CENTER = { 0.25, 0.25, 0.75, 0.75 }
local LAYOUTS = {
  global = divided(1, 1),
  center = { CENTER },
  cross = tables.extend(divided(2, 2), { CENTER }),
  grid = divided(3, 3),
  ["horizontal-parts"] = divided(1, 3),
  ["horizontal-center"] = { divided(1, 3)[2] },
  ["vertical-parts"] = divided(3, 1),
  ["vertical-center"] = { divided(3, 1)[2] },
}

local function expected(image, descriptor, layout)
  local values, size = {}, { image:size() }
  local fine = descriptor == "color-moments" and layout == "grid"
  for _, part in ipairs(fine and divided(5, 5) or LAYOUTS[layout]) do
    local region = tables.map(part, function(fraction, index)
      return math.floor(fraction * size[2 - index % 2] + 0.500001)
    end)
    tables.extend(values, formulas[descriptor](image, region))
  end
  local _, kind = native.global_shape { descriptor = descriptor, layout = layout }
  local total = kind == "histogram" and reference.sum(values) or 1
  return tables.map(values, function(value)
    return value / total
  end)
end

local function picture(width, height, seed)
  return reference.recolour(reference.picture(width, height, seed), function(r, g, b)
    return 3 * r, 3 * g - 20, 3 * b + 10
  end)
end

local function check(image, descriptor, layout)
  local values = expected(image, descriptor, layout)
  local tolerance = 2e-3 * math.max(table.unpack(values))
  support.each_variant(function()
    support.assert_close(values, mr.describe.global(image, descriptor, layout), tolerance)
  end)
end

describe("the global descriptor", function()
  for index, descriptor in ipairs(pool.descriptors) do
    it(descriptor .. " equals its formula", function()
      local filters = descriptor == "gabor-texture" or descriptor == "weibull-edges"
      check(
        picture(filters and 21 or 70 + index, filters and 10 or 27, index),
        descriptor,
        filters and "vertical-parts" or "grid"
      )
    end)
  end
end)

describe("the global pool", function()
  it("divides a picture in eight ways", function()
    for index, layout in ipairs(pool.layouts) do
      check(picture(30 + index, 41 - index, index), "color-histogram", layout)
      check(picture(30 + index, 41 - index, index), "color-moments", layout)
    end
  end)

  it("has the sizes of IBM's paper", function()
    local values = mr.describe.pool(picture(40, 30, 1))
    assert.equal(104, #tables.keys(values))
    for name, size in pairs {
      ["color-histogram-global"] = 166,
      ["color-correlogram-global"] = 166,
      ["color-moments-grid"] = 225,
      ["wavelet-texture-grid"] = 108,
      ["edge-histogram-global"] = 64,
    } do
      assert.equal(size, values[name]:cols())
    end
  end)

  it("gives the same together as one at a time", function()
    local image = picture(50, 37, 2)
    for name, values in pairs(mr.describe.pool(image)) do
      local request = pool.by_name[name]
      assert.equal(
        values:bytes(),
        mr.describe.global(image, request.descriptor, request.layout):bytes()
      )
    end
  end)

  it("is finite on black, flat and tiny pictures", function()
    for _, size in ipairs { { 1, 1 }, { 1, 40 }, { 40, 1 }, { 2, 3 }, { 64, 48 }, { 65, 5 } } do
      for _, colour in ipairs { { 0, 0, 0 }, { 255, 255, 255 }, { 200, 31, 77 } } do
        local image = reference.paint(size[1], size[2], function()
          return table.unpack(colour)
        end)
        support.each_variant(function()
          for name, values in pairs(mr.describe.pool(image)) do
            assert.is_nil(values:first_nonfinite(), name)
          end
        end)
      end
    end
  end)

  it("suggests the nearest name", function()
    local image = picture(8, 8, 1)
    support.raises("did you mean 'color-moments'", mr.describe.global, image, "colour-moments")
    support.raises("did you mean 'center'", mr.describe.global, image, "thumbnail", "centre")
    support.raises("did you mean 'thumbnail-grid'", mr.describe.pool, image, { "thumbnail.grid" })
  end)
end)
