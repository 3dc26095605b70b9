-- The frame features by their formulas, with a direct Fourier transform.
local reference = {}

local RATE, SIZE, WINDOW, HOP, BANDS = 16000, 512, 400, 160, 40

local function sum(first, last, term)
  local total = 0
  for index = first, last do
    total = total + term(index)
  end
  return total
end

local function frame_of(samples, frame)
  local values = {}
  for i = 0, WINDOW - 1 do
    values[i] = samples[(frame - 1) * HOP - WINDOW // 2 + i + 1] or 0
  end
  return values
end

local function power_of(values)
  local power = {}
  for bin = 0, SIZE // 2 do
    local real, imaginary = 0, 0
    for i = 0, WINDOW - 1 do
      local value, angle =
        values[i] * math.sin(math.pi * i / WINDOW) ^ 2, 2 * math.pi * bin * i / SIZE
      real, imaginary = real + value * math.cos(angle), imaginary + value * math.sin(angle)
    end
    power[bin] = real * real + imaginary * imaginary
  end
  return power
end

local function mel_edge(index)
  local mel = index * (15 + 27 * math.log(8) / math.log(6.4)) / (BANDS + 1)
  return mel < 15 and mel * 200 / 3 or 1000 * 6.4 ^ ((mel - 15) / 27)
end

-- 20 MFCCs; and the crossing rate, brightness and bandwidth.
function reference.frame(samples, frame)
  local values = frame_of(samples, frame)
  local power, decibels, mfccs = power_of(values), {}, {}
  for band = 1, BANDS do
    local low, middle, high = mel_edge(band - 1), mel_edge(band), mel_edge(band + 1)
    decibels[band] = 10
      * math.log(2 / (high - low) * sum(0, SIZE // 2, function(bin)
        local hertz = bin * RATE / SIZE
        return power[bin]
          * math.max(math.min((hertz - low) / (middle - low), (high - hertz) / (high - middle)), 0)
      end), 10)
  end
  for k = 0, 19 do
    mfccs[k + 1] = math.sqrt((k == 0 and 1 or 2) / BANDS)
      * sum(1, BANDS, function(band)
        return decibels[band] * math.cos(math.pi * k * (band - 0.5) / BANDS)
      end)
  end
  local function moment(about, order)
    return sum(0, SIZE // 2, function(bin)
      return math.sqrt(power[bin]) * (bin * RATE / SIZE - about) ^ order
    end)
  end
  local crossings = sum(1, WINDOW - 1, function(i)
    return (values[i] < 0) ~= (values[i - 1] < 0) and 1 or 0
  end)
  local brightness = moment(0, 1) / moment(0, 0)
  return mfccs, { crossings / WINDOW, brightness, math.sqrt(moment(brightness, 2) / moment(0, 0)) }
end

-- The autocorrelation, at lags 0 to 12, of PLP's loudness spectrum.
function reference.loudness_correlation(samples, frame)
  local power, loudness, correlation = power_of(frame_of(samples, frame)), {}, {}
  local function warp(hertz)
    return 6 * math.log(hertz / 300 + math.sqrt((hertz / 300) ^ 2 + 1))
  end
  for band = 1, 39 do
    local centre = warp(4000) * band / 40
    local square = (150 * (math.exp(centre / 6) - math.exp(-centre / 6))) ^ 2
    local gain = (square / (square + 1.6e5)) ^ 2 * (square + 1.44e6) / (square + 9.61e6)
    loudness[band] = (
      gain
      * sum(0, SIZE // 2, function(bin)
        local away = 2 * (centre - warp(bin * RATE / SIZE))
        if away < -1.3 or away > 2.5 then return 0 end
        return power[bin] * 10 ^ math.min(0, 2.5 * (away + 0.5), 0.5 - away)
      end)
    ) ^ (1 / 3)
  end
  for lag = 0, 12 do
    correlation[lag] = sum(-39, 40, function(band)
      return loudness[math.min(math.max(math.abs(band), 1), 39)]
        * math.cos(math.pi * lag * band / 40)
    end)
  end
  return correlation
end

-- The predictor of the all-pole model that has this cepstrum.
function reference.predictor(cepstrum)
  local a = {}
  for n = 1, 12 do
    a[n] = cepstrum[n]
      - sum(1, n - 1, function(k)
        return k / n * cepstrum[k] * a[n - k]
      end)
  end
  return a
end

return reference
