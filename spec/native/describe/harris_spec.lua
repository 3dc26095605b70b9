local mr = require("moonreel")
local pictures = require("bench.pictures")
local reference = require("spec.native.describe.reference")
local repeatability = require("bench.repeatability")
local support = require("spec.support")

-- VLFeat 0.9.21 on this picture, for each change: scripts/figures repeatability
local VLFEAT = { 0.657, 0.492, 0.770, 0.776, 0.494 }

describe("Harris-Laplace", function()
  local image = pictures.generate(240, 240, 1)
  local points = mr.describe.harris_laplace(image, { limit = 300 })

  for index, change in ipairs(repeatability.changes) do
    it("repeats as well as VLFeat's when " .. change.name, function()
      local after = mr.describe.harris_laplace(repeatability.apply(image, change), { limit = 300 })
      assert.is_true(repeatability.measure(image, points, after, change) >= VLFEAT[index])
    end)
  end

  it("finds a blob at its centre and its own scale", function()
    for _, sigma in ipairs { 3, 4.5, 7 } do
      local blob = reference.paint(96, 80, function(x, y)
        local grey = math.floor(250 * math.exp(-((x - 40) ^ 2 + (y - 44) ^ 2) / (2 * sigma ^ 2)))
        return grey, grey, grey
      end)
      local x, y, scale = table.unpack(mr.describe.harris_laplace(blob):row(1))
      support.assert_close({ 40.5, 44.5, sigma }, { 96 * x, 80 * y, scale }, 0.1 * sigma)
    end
  end)

  it("finds nothing along a straight edge", function()
    local edge = reference.paint(64, 64, function(x)
      return x < 30 and 0 or 255, 0, 0
    end)
    assert.equal(0, mr.describe.harris_laplace(edge):rows())
  end)

  it("keeps the strongest points, the same in every variant", function()
    support.each_variant(function()
      assert.same(
        points:slice(1, 40):values(),
        mr.describe.harris_laplace(image, { limit = 40 }):values()
      )
    end)
  end)

  it("orients points so that their descriptors survive a quarter turn", function()
    local upright = reference.picture(65, 65, 1)
    local turned = reference.paint(65, 65, function(x, y)
      return upright:pixel(y + 1, 65 - x)
    end)
    local function strongest(picture)
      return mr.describe.at(
        picture,
        mr.describe.harris_laplace(picture, { limit = 5, oriented = true })
      )
    end
    assert.equal(5, strongest(upright):rows())
    support.assert_close(strongest(upright), strongest(turned), 1)
  end)
end)
