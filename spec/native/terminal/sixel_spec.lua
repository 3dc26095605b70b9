local base = require("moonreel.native.base")
local terminal = require("moonreel.native.terminal")

-- The colour of each pixel, as "x,y" to percentages of red, green and blue.
local function decode(sequence)
  local body, palette, pixels, top = sequence:match('^\27P0;1q"1;1;%d+;%d+(.*)\27\\$'), {}, {}, 0
  body = body:gsub("#(%d+);2;(%d+);(%d+);(%d+)", function(number, ...)
    palette[number] = { ... }
    return ""
  end)
  for band in body:gmatch("[^-]+") do
    for number, columns in band:gmatch("#(%d+)([^$]*)%$") do
      columns = columns:gsub("!(%d+)(.)", function(count, column)
        return column:rep(count)
      end)
      for x = 1, #columns do
        for row = 0, 5 do
          if (columns:byte(x) - 63) >> row & 1 == 1 then
            pixels[(x - 1) .. "," .. (top + row)] = palette[number]
          end
        end
      end
    end
    top = top + 6
  end
  return pixels
end

describe("sixels", function()
  it("decode to each pixel's colour, within a step of the palette", function()
    local random = base.random(1)
    for _, size in ipairs { { 1, 1 }, { 7, 13 }, { 60, 6 } } do
      local width, height, bytes = size[1], size[2], {}
      for index = 1, 3 * width * height do
        bytes[index] = index % 90 < 45 and 255 or math.floor(math.abs(random:normal()) * 1000) % 256
      end
      local image = base.image(width, height, string.char(table.unpack(bytes)))
      local pixels = decode(terminal.sixel(image))
      for index, byte in ipairs(bytes) do
        local pixel = (index - 1) // 3
        local colour = pixels[pixel % width .. "," .. pixel // width]
        assert.near(byte / 2.55, tonumber(colour[(index - 1) % 3 + 1]), 20.5)
      end
    end
  end)
end)
