local base = require("moonreel.native.base")
local native = require("moonreel.native.codebook")
local reference = require("spec.native.codebook.reference")
local support = require("spec.support")

local PYRAMID = { { 1, 1 }, { 2, 2 }, { 1, 3 } }
local KINDS = { "unsigned", "signed", "peaked", "arbitrary", "extreme" }

local function assert_nearest(words, descriptors)
  local expected, listed = { {}, {} }, words:totable()
  for row, x in ipairs(descriptors:totable()) do
    expected[1][row], expected[2][row] = reference.nearest(x, listed)
  end
  support.each_variant(function()
    local nearest, distances = native.words(words):nearest(descriptors)
    assert.same(expected, { nearest:values(), distances:values() })
  end)
end

describe("the nearest word", function()
  it("is exact for every pairing of descriptors and words, at odd sizes", function()
    local random = base.random(1)
    for _, word_kind in ipairs(KINDS) do
      for _, kind in ipairs(KINDS) do
        for _, dims in ipairs { random:integer(7), 8 + random:integer(60), 128 } do
          assert_nearest(
            reference.descriptors[word_kind](random, 15 + random:integer(25), dims),
            reference.descriptors[kind](random, random:integer(30), dims)
          )
        end
      end
    end
  end)

  it("is exact on either side of the distance at which 16-bit sums wrap", function()
    local words = reference.generate(16, 32, "u8", function(_, col)
      return col <= 16 and 64 or 0
    end)
    local descriptors = reference.generate(9, 32, "u8", function(row, col)
      return col <= 16 and 0 or col == 32 and 59 + row or 64
    end)
    assert_nearest(words, descriptors)
  end)

  it("is exact where a pair of products would saturate", function()
    local words = reference.generate(16, 4, "u8", function(row, col)
      return col <= 2 and (row - 1) * 12 or 0
    end)
    assert_nearest(words, base.matrix({ { 180, 180, 0, 0 }, { 181, 182, 0, 0 } }, "u8"))
    local signed = reference.generate(16, 4, "u8", function(row, col)
      return col <= 2 and 38 + (row - 1) * 12 or 128
    end)
    assert_nearest(signed, base.matrix({ { 218, 218, 128, 128 }, { 38, 38, 128, 128 } }, "u8"))
  end)

  it("is exact when all words agree in some dimensions, or in every one", function()
    local random = base.random(9)
    for _, varying in ipairs { { 1, 16 }, { 17, 33 }, { 48, 70 }, { 1, 0 } } do
      local words = reference.generate(35, 70, "u8", function(_, col)
        return col >= varying[1] and col <= varying[2] and random:integer(30) or col % 5
      end)
      assert_nearest(words, reference.descriptors.unsigned(random, 13, 70))
    end
  end)

  it("holds the largest distance that there is", function()
    assert_nearest(base.filled(17, 2048, 255, "u8"), base.filled(2, 2048, 0, "u8"))
  end)

  it("refuses what is not a codebook, and descriptors that do not fit it", function()
    support.raises("not 0 of 4 u8", native.words, base.filled(0, 4, 0, "u8"))
    support.raises("not 1 of 2049 u8", native.words, base.filled(1, 2049, 0, "u8"))
    support.raises("not 2 of 4 f32", native.words, base.filled(2, 4, 0))
    local words = native.words(base.filled(2, 4, 0, "u8"))
    support.raises("4 u8 values, not 5 u8", words.nearest, words, base.filled(1, 5, 0, "u8"))
    support.raises("4 u8 values, not 4 f32", words.nearest, words, base.filled(1, 4, 0))
    assert.equal(0, words:nearest(base.filled(0, 4, 0, "u8")):rows())
  end)
end)

describe("a histogram of words", function()
  local function assert_histogram(random, kind, sizes, sigma, pyramid)
    local words = reference.descriptors[kind](random, sizes.words, sizes.dims)
    local descriptors = reference.descriptors[kind](random, sizes.rows, sizes.dims)
    local points = random:matrix(sizes.rows, 3)
    local expected =
      reference.histogram(descriptors:totable(), points:totable(), words:totable(), sigma, pyramid)
    support.each_variant(function()
      local got = native.words(words):encode({ descriptors }, { points }, pyramid, sigma, "f32")
      assert.near(0, reference.l1(expected, got:values()), sigma > 0 and 1e-4 or 1e-6)
    end)
  end

  it("follows the formula, from hard assignment to nearly even weights", function()
    local random = base.random(2)
    for _, kind in ipairs(KINDS) do
      for _, sigma in ipairs { 0, 12, 40, 1e5 } do
        local sizes = { words = random:integer(70), dims = random:integer(40) }
        sizes.rows = random:integer(60)
        assert_histogram(random, kind, sizes, sigma, PYRAMID)
      end
    end
  end)

  it("follows any pyramid, also where a region holds many descriptors", function()
    local random, sizes = base.random(3), { words = 17, dims = 3, rows = 2100 }
    for _, pyramid in ipairs { { { 1, 1 } }, { { 3, 1 }, { 5, 7 }, { 16, 2 }, { 3, 1 } } } do
      assert_histogram(random, "unsigned", sizes, 20, pyramid)
    end
  end)

  it("is hard assignment when sigma is tiny", function()
    local random = base.random(4)
    local words = native.words(reference.descriptors.arbitrary(random, 48, 32))
    local frames = { reference.descriptors.arbitrary(random, 50, 32) }
    local points = { random:matrix(50, 2) }
    support.each_variant(function()
      local hard = words:encode(frames, points, PYRAMID, 0, "f32")
      support.assert_close(hard, words:encode(frames, points, PYRAMID, 1e-30, "f32"), 1e-7)
    end)
  end)

  it("puts a point on a border in the later cell, and one on the far edge in the last", function()
    local words, one = native.words(base.filled(1, 1, 0, "u8")), base.filled(1, 1, 0, "u8")
    local points = { base.matrix { 0.5, 0 }, base.matrix { 0, 0.5 }, base.matrix { 1, 1 } }
    local got = words:encode({ one, one, one }, points, { { 2, 2 } }, 0, "f32")
    assert.same({ { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } }, got:totable())
  end)

  it("does not depend on the threads or on the other frames of a batch", function()
    local random = base.random(5)
    local words = native.words(reference.descriptors.unsigned(random, 4096, 4))
    local pool, frames, points = reference.descriptors.unsigned(random, 200, 4), {}, {}
    for frame = 1, 150 do -- several waves, and some empty frames
      local count = frame % 10 * 3
      frames[frame], points[frame] = pool:slice(frame, frame + count - 1), random:matrix(count, 2)
    end
    local function encode(first, last)
      local function part(list)
        return table.move(list, first, last, 1, {})
      end
      return words:encode(part(frames), part(points), PYRAMID, 9, "root8")
    end
    local together = support.with_threads(3, function()
      return encode(1, 150)
    end)
    local apart = support.with_threads(1, function()
      return base.stack { encode(1, 1), encode(2, 77), encode(78, 150) }
    end)
    assert.equal(base.digest(apart), base.digest(together))
    assert.equal(("\0"):rep(4096 * 8), together:slice(10, 10):bytes())
  end)

  it("refuses frames and pyramids that make no sense", function()
    local words, one = native.words(base.filled(2, 4, 0, "u8")), { base.filled(1, 4, 0, "u8") }
    local function refuses(text, points, pyramid)
      support.raises(text, words.encode, words, one, points, pyramid or PYRAMID, 1, "f32")
    end
    refuses("descriptors for 1 frames but points for 0", {})
    refuses("frame 1 has 1 descriptors but 2 points", { base.filled(2, 2, 0) })
    refuses("start with x and y", { base.filled(1, 1, 0) })
    refuses("(120, 7) is outside the frame", { base.matrix { 120, 7 } })
    refuses("outside the frame", { base.matrix { 0 / 0, 0 } })
    refuses("list of 1 to 8 levels", {}, {})
    refuses("{columns, rows}", {}, { 2, 2 })
    refuses("1 to 16 columns and rows", {}, { { 1, 17 } })
    refuses("1 to 16 columns and rows", {}, { { 1.5, 1 } })
  end)
end)
