-- Pictures for the specs, and the local descriptors straight from their definitions.
local base = require("moonreel.native.base")

local reference = {}

-- `colour(x, y)` gives red, green and blue; x and y count from 0.
function reference.paint(width, height, colour)
  local pixels = {}
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      pixels[#pixels + 1] = string.char(colour(x, y))
    end
  end
  return base.image(width, height, table.concat(pixels))
end

-- Blocks of colour under noise, with values from 10 to 80.
function reference.picture(width, height, seed)
  local random, blocks = base.random(seed), {}
  return reference.paint(width, height, function(x, y)
    local key = (x + y // 3) // 9 * 1000 + y // 7
    blocks[key] = blocks[key] or { random:integer(60), random:integer(60), random:integer(60) }
    local function channel(c)
      return 8 + blocks[key][c] + random:integer(12)
    end
    return channel(1), channel(2), channel(3)
  end)
end

function reference.recolour(image, change)
  local width, height = image:size()
  return reference.paint(width, height, function(x, y)
    return change(image:pixel(x + 1, y + 1))
  end)
end

-- A plane is a function of x and y that remembers its values and repeats its edge.
function reference.plane(width, height, value)
  local known = {}
  return function(x, y)
    x, y = math.min(math.max(x, 0), width - 1), math.min(math.max(y, 0), height - 1)
    local key = y * width + x
    known[key] = known[key] or value(x, y)
    return known[key]
  end
end

function reference.channel(image, mix)
  local width, height = image:size()
  return reference.plane(width, height, function(x, y)
    return mix(image:pixel(x + 1, y + 1))
  end)
end

-- Taps from -radius to radius, cut at three deviations.
function reference.gaussian(sigma)
  local radius, taps, sum = math.floor(3 * sigma + 0.5), {}, 0
  for k = -radius, radius do
    taps[k] = k == 0 and 1 or math.exp(-k * k / (2 * sigma * sigma))
    sum = sum + taps[k]
  end
  for k = -radius, radius do
    taps[k] = taps[k] / sum
  end
  return taps, radius
end

function reference.blur(plane, width, height, sigma)
  local taps, radius = reference.gaussian(sigma)
  local function along(from, dx, dy)
    return reference.plane(width, height, function(x, y)
      local sum = 0
      for k = -radius, radius do
        sum = sum + taps[k] * from(x + k * dx, y + k * dy)
      end
      return sum
    end)
  end
  return along(along(plane, 0, 1), 1, 0)
end

-- The length, and the angle in turns.
function reference.gradient(plane, x, y)
  local dx, dy = (plane(x + 1, y) - plane(x - 1, y)) / 2, (plane(x, y + 1) - plane(x, y - 1)) / 2
  return math.sqrt(dx * dx + dy * dy), math.atan(dy, dx) / (2 * math.pi) % 1
end

function reference.sum(values, power)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + value ^ (power or 1)
  end
  return sum
end

local function intensity(r, g, b)
  return r + g + b
end

local function mix(red, green, blue, is_ratio)
  return function(r, g, b)
    return (red * r + green * g + blue * b) / (is_ratio and r + g + b or 1)
  end
end

reference.channels = {
  sift = { intensity },
  ["opponent-sift"] = { mix(1, -1, 0), mix(1, 1, -2), intensity },
  ["c-sift"] = { mix(1, -1, 0, true), mix(1, 1, -2, true), intensity },
  ["rg-sift"] = { mix(1, 0, 0, true), mix(0, 1, 0, true), intensity },
  ["rgb-sift"] = { mix(1, 0, 0), mix(0, 1, 0), mix(0, 0, 1) },
}

local function triangle(distance)
  return math.max(0, 1 - math.abs(distance))
end

-- Sums, for each of 4 x 4 cells, the lists that `respond(x, y)` gives. `place(x, y)` is a pixel's
-- position in cells, where the first cell's centre is (0, 0).
local function pool(image, lanes, place, respond)
  local sums, width, height = base.filled(1, 16 * lanes, 0):values(), image:size()
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local across, down = place(x, y)
      if math.abs(across - 1.5) < 2.5 and math.abs(down - 1.5) < 2.5 then
        local response = respond(x, y)
        for cell = 0, 15 do
          local share = triangle(across - cell % 4) * triangle(down - cell // 4)
          for lane = 1, share > 0 and lanes or 0 do
            sums[cell * lanes + lane] = sums[cell * lanes + lane] + share * response[lane]
          end
        end
      end
    end
  end
  return sums
end

local function orientations(length, turns)
  local shares = {}
  for bin = 0, 7 do
    shares[bin + 1] = length * triangle((8 * turns - bin + 4) % 8 - 4)
  end
  return shares
end

local function root_sift(image, descriptor, histogram_of)
  local values, channels = {}, reference.channels[descriptor]
  for _, channel in ipairs(channels) do
    local histogram = histogram_of(reference.channel(image, channel))
    local mass = reference.sum(histogram) * #channels
    for _, value in ipairs(histogram) do
      values[#values + 1] = 245 * math.sqrt(value / mass)
    end
  end
  return values
end

local function upright(image, point)
  local width, height = image:size()
  return function(x, y)
    local cell = 3 * point[3]
    return (x + 0.5 - point[1] * width) / cell + 1.5, (y + 0.5 - point[2] * height) / cell + 1.5
  end
end

function reference.dense_sift(image, point, descriptor, smoothing)
  local width, height = image:size()
  return root_sift(image, descriptor, function(plane)
    plane = reference.blur(plane, width, height, smoothing * 3 * point[3])
    return pool(image, 8, upright(image, point), function(x, y)
      return orientations(reference.gradient(plane, x, y))
    end)
  end)
end

function reference.dense_surf(image, point)
  local plane, half = reference.channel(image, intensity), math.max((3 * point[3] + 3.01) // 6, 1)
  local sums = pool(image, 4, upright(image, point), function(x, y)
    local dx, dy = 0, 0
    for v = 1 - half, half do
      for u = 1 - half, half do
        dx = dx + (u > 0 and 1 or -1) * plane(x + u, y + v)
        dy = dy + (v > 0 and 1 or -1) * plane(x + u, y + v)
      end
    end
    return { dx, dy, math.abs(dx), math.abs(dy) }
  end)
  local length = math.sqrt(reference.sum(sums, 2))
  for index, sum in ipairs(sums) do
    sums[index] = 128 + 127 * sum / length
  end
  return sums
end

-- For a scale that is a level of the first octave. The picture is taken to have a blur of 0.5.
function reference.keypoint_sift(image, point, descriptor)
  local width, height = image:size()
  local cos, sin, unturned = math.cos(point[4]), math.sin(point[4]), upright(image, point)
  local function place(x, y)
    local u, v = unturned(x, y)
    return cos * (u - 1.5) + sin * (v - 1.5) + 1.5, cos * (v - 1.5) - sin * (u - 1.5) + 1.5
  end
  return root_sift(image, descriptor, function(plane)
    local had, sigma = 0.5, 1.6 / 2 ^ (2 / 3)
    while sigma < 1.01 * point[3] do
      plane = reference.blur(plane, width, height, math.sqrt(sigma ^ 2 - had ^ 2))
      had, sigma = sigma, sigma * 2 ^ (1 / 3)
    end
    local histogram = pool(image, 8, place, function(x, y)
      local u, v = place(x, y)
      local length, turns = reference.gradient(plane, x, y)
      local weight = math.exp(-((u - 1.5) ^ 2 + (v - 1.5) ^ 2) / 8)
      return orientations(weight * length, turns - point[4] / (2 * math.pi))
    end)
    local ceiling = 0.2 * math.sqrt(reference.sum(histogram, 2))
    for index, value in ipairs(histogram) do
      histogram[index] = math.min(value, ceiling)
    end
    return histogram
  end)
end

return reference
