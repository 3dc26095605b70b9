-- The global descriptors, straight from doc/features.md. Each takes a picture and a region, which is
-- { left, top, right, bottom } in pixels, and returns that region's values before normalising.
local base = require("moonreel.native.base")
local reference = require("spec.native.describe.reference")
local tables = require("moonreel.util.tables")

local formulas = {}

local function zeros(count)
  return base.filled(1, count, 0):values()
end

local function halved(length, octave)
  return math.ceil(length / 2 ^ octave)
end

-- What `value(x, y)` gives for each pixel of an octave that falls in the region.
local function over(region, octave, value)
  local values = {}
  for y = halved(region[2], octave), halved(region[4], octave) - 1 do
    for x = halved(region[1], octave), halved(region[3], octave) - 1 do
      values[#values + 1] = value(x, y)
    end
  end
  return values
end

-- `vote(x, y)` gives a bin, from 0, and a weight, by default 1.
local function histogram(region, octave, bins, vote)
  local counts = zeros(bins)
  over(region, octave, function(x, y)
    local bin, weight = vote(x, y)
    counts[bin + 1] = counts[bin + 1] + (weight or 1)
  end)
  return counts
end

local function moments(values)
  local count = math.max(#values, 1)
  local mean = reference.sum(values) / count
  local centred = tables.map(values, function(value)
    return value - mean
  end)
  return mean, reference.sum(centred, 2) / count, reference.sum(centred, 3) / count
end

local function joined(first, last, part)
  local values = {}
  for index = first, last do
    tables.extend(values, part(index))
  end
  return values
end

local function plane_of(image, octave, value)
  local width, height = image:size()
  return reference.plane(halved(width, octave), halved(height, octave), value)
end

-- Means of 2 x 2 pixels, `octave` times over.
local function luma(image, octave, exact)
  if octave == 0 then
    return reference.channel(image, function(r, g, b)
      return (77 * r + 150 * g + 29 * b + 128) // 256
    end)
  end
  local finer = luma(image, octave - 1, exact)
  return plane_of(image, octave, function(x, y)
    local sum = finer(2 * x, 2 * y)
      + finer(2 * x + 1, 2 * y)
      + finer(2 * x, 2 * y + 1)
      + finer(2 * x + 1, 2 * y + 1)
    return exact and sum / 4 or (sum + 2) // 4
  end)
end

local function hsv_bin(r, g, b)
  local value = math.max(r, g, b)
  local chroma = value - math.min(r, g, b)
  if value < 32 or chroma / value < 1 / 8 then return 162 + value // 64 end
  local sixths = value == r and g - b or value == g and 2 * chroma + b - r or 4 * chroma + r - g
  return 3 * sixths // chroma % 18 * 9 + math.min(3 * chroma // value, 2) * 3 + 3 * value // 256
end

local XYZ = {
  { 0.412453, 0.357580, 0.180423 },
  { 0.212671, 0.715160, 0.072169 },
  { 0.019334, 0.119193, 0.950227 },
}

local function lab(image, channel)
  return reference.channel(image, function(...)
    local light = tables.map({ ... }, function(level)
      return level <= 10 and level / 255 / 12.92 or ((level / 255 + 0.055) / 1.055) ^ 2.4
    end)
    local f = tables.map(XYZ, function(row)
      local t = (row[1] * light[1] + row[2] * light[2] + row[3] * light[3]) / reference.sum(row)
      return t > 0.008856 and t ^ (1 / 3) or 7.787 * t + 16 / 116
    end)
    return ({ 116 * f[2] - 16, 500 * (f[1] - f[2]), 200 * (f[2] - f[3]) })[channel]
  end)
end

local function passed(value, thresholds)
  return #tables.filter(thresholds, function(threshold)
    return value > threshold
  end)
end

-- The sum of weight(u, v) * plane(x + u, y + v) under a Gaussian.
local function filtered(plane, x, y, sigma, weight)
  local sum, taps, radius = 0, reference.gaussian(sigma)
  for v = -radius, radius do
    for u = -radius, radius do
      sum = sum + taps[u] * taps[v] * weight(u, v) * plane(x + u, y + v)
    end
  end
  return sum
end

formulas["color-histogram"] = function(image, region)
  return histogram(region, 0, 166, reference.channel(image, hsv_bin))
end

formulas["color-correlogram"] = function(image, region)
  local bins, width, height = reference.channel(image, hsv_bin), image:size()
  local function count(same_only)
    return histogram(region, 0, 166, function(x, y)
      local window =
        { math.max(x - 8, 0), math.max(y - 8, 0), math.min(x + 9, width), math.min(y + 9, height) }
      return bins(x, y),
        #over(window, 0, function(u, v)
          return (not same_only or bins(u, v) == bins(x, y)) or nil
        end) - 1
    end)
  end
  local neighbours = count(false)
  return tables.map(count(true), function(alike, bin)
    return alike / math.max(neighbours[bin], 1)
  end)
end

formulas["color-moments"] = function(image, region)
  return joined(1, 3, function(channel)
    local mean, variance, third = moments(over(region, 0, lab(image, channel)))
    return {
      mean / 100,
      variance ^ 0.5 / 100,
      (third < 0 and -1 or 1) * math.abs(third) ^ (1 / 3) / 100,
    }
  end)
end

formulas["wavelet-texture"] = function(image, region)
  return joined(1, 4, function(level)
    local low = luma(image, level - 1, true)
    return tables.map({ { -1, 1 }, { 1, -1 }, { -1, -1 } }, function(sign)
      return (
        select(
          2,
          moments(over(region, level, function(x, y)
            local upper = low(2 * x, 2 * y) + sign[1] * low(2 * x + 1, 2 * y)
            return (upper + sign[2] * (low(2 * x, 2 * y + 1) + sign[1] * low(2 * x + 1, 2 * y + 1)))
              / 4
          end))
        )
      )
    end)
  end)
end

formulas["edge-histogram"] = function(image, region)
  local grey = luma(image, 0)
  return histogram(region, 0, 64, function(x, y)
    local dx, dy = 0, 0
    for k = -1, 1 do
      dx = dx + (2 - k * k) * (grey(x + 1, y + k) - grey(x - 1, y + k))
      dy = dy + (2 - k * k) * (grey(x + k, y + 1) - grey(x + k, y - 1))
    end
    local strength = passed(math.sqrt(dx * dx + dy * dy) + 1e-9, { 4, 8, 16, 32, 64, 128, 256 })
    return math.floor(4 * math.atan(dy, dx) / math.pi + 0.5) % 8 * 8 + strength
  end)
end

formulas.thumbnail = function(image, region)
  local grey = luma(image, 0)
  local function part(first, last, index)
    local start = first + index * (last - first) // 16
    return start, math.max(first + (index + 1) * (last - first) // 16, start + 1)
  end
  return joined(0, 255, function(cell)
    local left, right = part(region[1], region[3], cell % 16)
    local top, bottom = part(region[2], region[4], cell // 16)
    return { moments(over({ left, top, right, bottom }, 0, grey)) / 255 }
  end)
end

formulas["gabor-texture"] = function(image, region)
  local width, height = image:size()
  return joined(0, 3, function(octave)
    local grey = luma(image, octave)
    local smooth = reference.blur(grey, halved(width, octave), halved(height, octave), 2)
    local detail = plane_of(image, octave, function(x, y)
      return grey(x, y) - smooth(x, y)
    end)
    return joined(0, 5, function(angle)
      local across, down = math.cos(angle * math.pi / 6), math.sin(angle * math.pi / 6)
      local mean, variance = moments(over(region, octave, function(x, y)
        local function response(wave)
          return filtered(detail, x, y, 2, function(u, v)
            return wave(math.pi / 2 * (u * across + v * down))
          end)
        end
        return math.sqrt(response(math.cos) ^ 2 + response(math.sin) ^ 2)
      end))
      return { math.log(1 + mean), math.log(1 + math.sqrt(variance)) }
    end)
  end)
end

-- The limit of n! n^x / (x (x + 1) ... (x + n)), with n moved to speed it up.
local function gamma(x)
  local value = (2000 + (x + 1) / 2) ^ x / x
  for n = 1, 2000 do
    value = value * n / (x + n)
  end
  return value
end

formulas["weibull-edges"] = function(image, region)
  return joined(0, 11, function(fit)
    local plane, sigma = lab(image, fit // 4 + 1), fit % 4 < 2 and 1 or 3
    local mean, variance = moments(over(region, 0, function(x, y)
      return math.abs(filtered(plane, x, y, sigma, function(u, v)
        return (fit % 2 == 0 and u or v) / sigma
      end))
    end))
    local shape = math.min(math.max((math.sqrt(variance) / mean) ^ -1.086, 0.25), 4)
    return { math.log(1 + mean / gamma(1 + 1 / shape)), math.log(shape) }
  end)
end

local AROUND =
  { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 } }

formulas["binary-patterns"] = function(image, region)
  local uniform = { [0] = true, [255] = true } -- and every run of ones, going round
  for run = 0, 55 do
    local ones = ((2 << run // 8) - 1) << run % 8
    uniform[(ones | ones >> 8) & 255] = true
  end
  local rank = tables.invert(tables.keys(uniform))
  return joined(0, 2, function(octave)
    local grey = luma(image, octave)
    return histogram(region, octave, 59, function(x, y)
      local pattern = 0
      for bit, to in ipairs(AROUND) do
        if grey(x + to[1], y + to[2]) > grey(x, y) then pattern = pattern | 1 << bit - 1 end
      end
      return (rank[pattern] or 59) - 1, 4 ^ octave
    end)
  end)
end

formulas["co-occurrence"] = function(image, region)
  local grey, width, height = luma(image, 0), image:size()
  return joined(0, 1, function(down)
    return histogram(region, 0, 64, function(x, y)
      local u, v = x + 4 * (1 - down), y + 4 * down
      return grey(x, y) // 32 * 8 + grey(u, v) // 32, u < width and v < height and 1 or 0
    end)
  end)
end

formulas["gradient-histogram"] = function(image, region)
  return joined(0, 2, function(octave)
    local grey = luma(image, octave)
    return histogram(region, octave, 24, function(x, y)
      local length, turns = reference.gradient(grey, x, y)
      return math.floor(24 * turns + 0.5) % 24, length * 4 ^ octave
    end)
  end)
end

formulas["lab-histogram"] = function(image, region)
  local l, a, b, tints = lab(image, 1), lab(image, 2), lab(image, 3), { -40, -18, -5, 5, 18, 40 }
  return histogram(region, 0, 196, function(x, y)
    return 49 * passed(l(x, y), { 25, 50, 75 })
      + 7 * passed(a(x, y), tints)
      + passed(b(x, y), tints)
  end)
end

formulas["grey-histogram"] = function(image, region)
  local grey = luma(image, 0)
  return histogram(region, 0, 32, function(x, y)
    return grey(x, y) // 8
  end)
end

return formulas
