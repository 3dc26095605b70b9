-- Generated pictures for the descriptors' benchmarks, and ways to compare descriptors.
local base = require("moonreel.native.base")

local pictures = {}

-- "Dead leaves": overlapping shaded patches of all sizes, which have the edges, corners and
-- spectrum of photographs.
function pictures.generate(width, height, seed)
  local random, pixels = base.random(seed), {}
  for _ = 1, width * height // 40 do
    local radius = 3 / (1 - 0.995 * random:uniform()) ^ 0.6
    local cx, cy = width * random:uniform(), height * random:uniform()
    local turn, aspect = math.pi * random:uniform(), 0.4 + 0.6 * random:uniform()
    local cos, sin, reach = math.cos(turn), math.sin(turn), math.ceil(1.42 * radius)
    local grey = 15 + 150 * random:uniform()
    local red, green, blue = random:integer(70), random:integer(70), random:integer(70)
    for y = math.max(0, cy // 1 - reach), math.min(height - 1, cy // 1 + reach) do
      for x = math.max(0, cx // 1 - reach), math.min(width - 1, cx // 1 + reach) do
        local along, aside = (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin
        if math.abs(along) < radius and math.abs(aside) < aspect * radius then
          local shade = math.floor(grey + 12 * along / radius)
          pixels[y * width + x + 1] = string.char(shade + red, shade + green, shade + blue)
        end
      end
    end
  end
  for index = 1, width * height do
    pixels[index] = pixels[index] or "\128\128\128"
  end
  return base.image(width, height, table.concat(pixels))
end

local function dot(a, b)
  local sum = 0
  for index, value in ipairs(a) do
    sum = sum + value * b[index]
  end
  return sum
end

function pictures.length(values)
  return math.sqrt(dot(values, values))
end

function pictures.cosine(a, b)
  return dot(a, b) / (pictures.length(a) * pictures.length(b))
end

-- RootSIFT squared is the histogram.
function pictures.squares(roots)
  local values = {}
  for index, root in ipairs(roots) do
    values[index] = root * root
  end
  return values
end

return pictures
