local features = require("moonreel.index.features")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local presets = require("moonreel.index.presets")
local reference = require("spec.native.describe.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function indexed(images, opts)
  local folder = support.path()
  for index, image in ipairs(images) do
    files.write(("%s/%d.png"):format(folder, index), mr.media.png(image))
  end
  local c = mr.open(support.path("c.reel"), { create = true })
  assert.same({}, c:index(folder, opts).refused)
  return c
end

local function black(width, height)
  return reference.paint(width, height, function()
    return 0, 0, 0
  end)
end

local PICTURES = { reference.picture(96, 72, 1), reference.picture(70, 90, 2) }

local function key_frame(c, position)
  return mr.media.frame(c:shot(position).file)
end

describe("a feature of words", function()
  it("is the pyramid of its descriptors' words, for each sampler and descriptor", function()
    local c <close> = indexed(PICTURES, { features = { "kernel-library" } })
    assert.equal(11, #c:features())
    local image = key_frame(c, 2)
    for _, feature in ipairs(c:features()) do
      local recipe, points = feature.recipe, mr.describe.harris_laplace(image)
      local opts = { descriptor = recipe.descriptor, cells = recipe.cells }
      local descriptors
      if recipe.sampler == "dense" then
        descriptors, points = mr.describe.dense(image, opts)
      else
        descriptors = mr.describe.at(image, points, opts)
      end
      local expected = mr.codebook.open(feature:assets()):encode({ descriptors }, { points })
      assert.equal(expected:bytes(), feature:rows({ 2 }):bytes())
    end
  end)

  it("counts nearest words under hard assignment", function()
    local recipe =
      { name = "hard", kind = "words", words = 8, assignment = "hard", pyramid = { { 1, 1 } } }
    local c <close> = indexed(PICTURES, { features = { recipe } })
    local nearest =
      mr.codebook.open(c:feature("hard"):assets()):nearest((mr.describe.dense(key_frame(c, 1))))
    local shares = { 0, 0, 0, 0, 0, 0, 0, 0 }
    for _, word in ipairs(nearest:values()) do
      shares[word] = shares[word] + 1 / nearest:rows()
    end
    support.assert_close(shares, c:feature("hard"):rows { 1 }, 0.003)
  end)
end)

describe("a global feature", function()
  it("stores what mr.describe gives", function()
    local c <close> = indexed(PICTURES, { features = { "global-pool" } })
    assert.equal(104, #c:features())
    for name, values in pairs(mr.describe.pool(key_frame(c, 2))) do
      local tolerance = 0.005 * math.max(table.unpack(values:values()))
      support.assert_close(values, c:feature(name):rows { 2 }, tolerance)
    end
  end)
end)

describe("the presets", function()
  for _, preset in ipairs { "fast", "standard", "full" } do
    it(preset .. " gives finite features of nothing but black and 1x1 pictures", function()
      local c <close> = indexed({ black(64, 48), black(1, 1) }, { preset = preset })
      assert.equal(#features.requested { preset = preset }, #c:features())
      for _, feature in ipairs(c:features()) do
        assert.equal(2, feature:rows():rows())
        assert.is_nil(feature:rows():astype("f32"):first_nonfinite(), feature.name)
      end
    end)
  end

  it("include the whole pool in full", function()
    local names = tables.invert(tables.pluck(features.requested { preset = "full" }, "name"))
    for _, recipe in ipairs(presets.groups["global-pool"]) do
      assert.is_number(names[recipe.name])
    end
  end)
end)

describe("a recipe", function()
  it("is refused with the cause", function()
    for message, recipe in pairs {
      ["did you mean 'dense-c-sift'"] = "dense-csift",
      ["did you mean 'global-pool'"] = "global_pool",
      ["did you mean 'harris-laplace'"] = { name = "x", kind = "words", sampler = "harris" },
      ["only sampled densely"] = {
        name = "x",
        kind = "words",
        sampler = "harris-laplace",
        descriptor = "surf",
      },
      ["regions down a pyramid level is required"] = {
        name = "x",
        kind = "words",
        pyramid = { { 2 } },
      },
      ["descriptor is required"] = { name = "x", kind = "global" },
    } do
      support.raises(message, features.requested, { features = { recipe } })
    end
  end)
end)
