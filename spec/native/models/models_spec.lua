local base = require("moonreel.native.base")
local media = require("moonreel.media")
local native = require("moonreel.native.models")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local BYTES = { gain = { 1, 1, 1 }, offset = { 0, 0, 0 } }

local function noise(width, height)
  local random, bytes = base.random(width), {}
  for index = 1, width * height * 3 do
    bytes[index] = string.char(random:integer(256) - 1)
  end
  return base.image(width, height, table.concat(bytes))
end

describe("preprocess", function()
  it("takes the centre of the scaled picture, standardised, in either order of axes", function()
    for _, case in ipairs { { 37, 20, 18, 10 }, { 7, 9, 10, 12 }, { 200, 1, 2000, 10 } } do
      local image, width, height = noise(case[1], case[2]), case[3], case[4]
      local scaled, first, last = media.resize(image, width, height), {}, {}
      local how =
        { short_side = 10, width = 7, height = 6, gain = { 1, 2, 3 }, offset = { 4, 5, 6 } }
      for pixel = 0, 41 do
        local x, y = (width - 7) // 2 + pixel % 7 + 1, (height - 6) // 2 + pixel // 7 + 1
        local rgb = { scaled:pixel(x, y) }
        for c = 1, 3 do
          first[(c - 1) * 42 + pixel + 1], last[pixel * 3 + c] =
            rgb[c] * c + 3 + c, rgb[4 - c] * c + 3 + c
        end
      end
      assert.same(first, native.preprocess({ image }, how):values())
      how.channels_last, how.blue_first = true, true
      assert.same(last, native.preprocess({ image }, how):values())
    end
  end)

  it("interpolates along a straight line when asked for bilinear", function()
    local how = { scaled_width = 4, scaled_height = 1, width = 4, height = 1 }
    local step = base.image(2, 1, "\0\0\0\200\200\200")
    local row = native.preprocess({ step }, tables.merge(BYTES, how, { resampling = "bilinear" }))
    assert.same({ 0, 50, 150, 200 }, { table.unpack(row:values(), 1, 4) })
  end)

  it("refuses wrong arguments", function()
    support.raises("3 numbers", native.preprocess, {}, { gain = { 1 }, offset = { 1 } })
    assert.has_error(function()
      native.preprocess({ "picture" }, BYTES)
    end)
  end)
end)

describe("pieces", function()
  it("has room for the characters that grow most, and refuses what is not UTF-8", function()
    assert.equal((" \u{1D158}\u{1D165}\u{1D16E} 1"):rep(99), native.pieces(("\u{1D160}1"):rep(99)))
    assert.equal((" i \u{307}"):rep(99), native.pieces(("İ"):rep(99)))
    support.raises("not UTF-8", native.pieces, "caf\xE9")
  end)
end)

describe("best_cosines", function()
  it("gives each position its nearest row, over several matrices", function()
    local random, expected, parts, owners = base.random(1), {}, {}, {}
    local query = random:matrix(1, 37, "normal")
    for part = 1, 2 do
      parts[part], owners[part] = random:matrix(300, 37, "normal"), {}
      for row, values in ipairs(parts[part]:totable()) do
        local dot, own, other, position = 0, 0, 0, random:integer(51) - 1
        for index, value in ipairs(query:values()) do
          dot, own, other = dot + value * values[index], own + values[index] ^ 2, other + value ^ 2
        end
        owners[part][row] = position
        expected[position] = math.max(expected[position] or -1, dot / math.sqrt(own * other))
      end
      owners[part] = base.matrix(owners[part], "i32")
    end
    local found = native.best_cosines(parts, owners, query, 51)
    support.assert_close(expected, found:slice(1, 50), 1e-5)
    assert.equal(51, found:first_nonfinite())
    support.raises("as long as the query", native.best_cosines, parts, owners, { 1 }, 51)
    support.raises("position for each row", native.best_cosines, parts, parts, query, 51)
  end)

  it("takes a row of zeros to be unrelated, as unit does", function()
    local zero, owner = base.filled(1, 2, 0), base.sequence(1, 1)
    assert.equal(0, native.best_cosines({ zero }, { owner }, { 1, 1 }, 1):get(1))
    support.assert_close({ 0, 0, 0.6, -0.8 }, native.unit { { 0, 0 }, { 3e30, -4e30 } }, 1e-6)
  end)
end)

describe("log_odds", function()
  it("sets each class against its rivals, however far one leads", function()
    for _, logits in ipairs { { 1, 2, 0.5, -1 }, { 90, 2, 1, 1 }, { 3, 3, 3, 3 }, { 0, 1, 2, 80 } } do
      for _, case in ipairs { { 4, 1 }, { 2, 3 }, { 3, 4 } } do
        local expected = {}
        for class = 1, case[1] do
          local sum = 0
          for rival = case[2], 4 do
            sum = sum + (rival == class and 0 or math.exp(logits[rival]))
          end
          expected[class] = logits[class] - math.log(sum)
        end
        support.assert_close(expected, native.log_odds({ logits }, case[1], case[2]), 1e-4)
      end
    end
    support.raises("needs a rival", native.log_odds, { { 1, 2 } }, 2, 2)
  end)
end)
