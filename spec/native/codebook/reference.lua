-- The formulas as the papers give them, and inputs to try them on.
local base = require("moonreel.native.base")

-- A card would stand in for the CPU variants that these specs are about.
require("moonreel.native.codebook").choose_device("cpu")

local reference = {}

function reference.distance(x, w)
  local sum = 0
  for i, value in ipairs(x) do
    sum = sum + (value - w[i]) ^ 2
  end
  return math.tointeger(sum)
end

function reference.nearest(x, words)
  local best, least = nil, math.huge
  for index, word in ipairs(words) do
    local distance = reference.distance(x, word)
    if distance < least then
      best, least = index, distance
    end
  end
  return best, least
end

-- Codeword uncertainty, with nothing truncated; hard assignment if sigma is 0.
function reference.weights(x, words, sigma)
  local best, least = reference.nearest(x, words)
  local weights, total = {}, 0
  for index, word in ipairs(words) do
    weights[index] = index == best and 1 or 0
    if sigma > 0 then
      weights[index] = math.exp((least - reference.distance(x, word)) / (2 * sigma ^ 2))
    end
    total = total + weights[index]
  end
  for index in ipairs(words) do
    weights[index] = weights[index] / total
  end
  return weights
end

function reference.histogram(descriptors, points, words, sigma, pyramid)
  local cells = 0
  for _, level in ipairs(pyramid) do
    cells = cells + level[1] * level[2]
  end
  local bins = base.filled(1, cells * #words, 0):values()
  for row, x in ipairs(descriptors) do
    local weights, before = reference.weights(x, words, sigma), 0
    for _, level in ipairs(pyramid) do
      local columns, rows = level[1], level[2]
      local column = math.min(math.floor(points[row][1] * columns), columns - 1)
      local cell = before + math.min(math.floor(points[row][2] * rows), rows - 1) * columns + column
      for word, weight in ipairs(weights) do
        local bin = cell * #words + word
        bins[bin] = bins[bin] + weight * columns * rows / cells / #descriptors
      end
      before = before + columns * rows
    end
  end
  return bins
end

function reference.chi2(x, y)
  local sum = 0
  for i, value in ipairs(x) do
    if value + y[i] > 0 then sum = sum + (value - y[i]) ^ 2 / (value + y[i]) end
  end
  return sum
end

function reference.l1(a, b)
  assert(#a == #b)
  local sum = 0
  for i, value in ipairs(a) do
    sum = sum + math.abs(value - b[i])
  end
  return sum
end

function reference.generate(rows, cols, type, value_at)
  local values = {}
  for index = 1, rows * cols do
    values[index] = value_at((index - 1) // cols + 1, (index - 1) % cols + 1)
  end
  if #values == 0 then return base.filled(rows, cols, 0, type) end
  return base.matrix(values):reshape(rows, cols):astype(type)
end

local function on_sphere(zero, scale, draw)
  return function(random, rows, cols)
    local vectors = reference.generate(rows, cols, "f32", function()
      return draw(random)
    end)
    local origin, lengths = base.filled(1, cols, 0):values(), {}
    for row, vector in ipairs(vectors:totable()) do
      local sum = 1e-30
      for col in ipairs(origin) do
        sum = sum + vector[col] ^ 2
      end
      lengths[row] = math.sqrt(sum)
    end
    return reference.generate(rows, cols, "u8", function(row, col)
      return zero + scale * vectors:get(row, col) / lengths[row]
    end)
  end
end

local function bytes(draw)
  return function(random, rows, cols)
    return reference.generate(rows, cols, "u8", function()
      return draw(random)
    end)
  end
end

-- Each makes rows of bytes from (random, rows, cols). The last three strain 16-bit sums.
reference.descriptors = {
  unsigned = on_sphere(0, 255, function(random)
    return random:uniform()
  end),
  signed = on_sphere(128, 127, function(random)
    return random:normal()
  end),
  peaked = on_sphere(0, 255, function(random)
    return random:uniform() ^ 60
  end),
  arbitrary = bytes(function(random)
    return random:integer(256) - 1
  end),
  extreme = bytes(function(random)
    return (random:integer(2) - 1) * 255
  end),
}

-- Histograms in which about a third of the bins are empty.
function reference.histograms(random, rows, cols, type)
  return reference.generate(rows, cols, type, function()
    return math.max(0, random:uniform() - 0.3) ^ 4
  end)
end

return reference
