-- 20 MFCCs, their slopes, zero-crossing rate, brightness and bandwidth for every 10 ms of 16 kHz
-- sound in memory, beside librosa. librosa shares one f32 spectrogram between the features, has
-- its mel filters made beforehand, and gives its FFT and BLAS the same threads.
local mr = require("moonreel")

local RATE, MFCC_COLUMNS, EDGE_FRAMES = 16000, 40, 2

-- A gliding tone in noise, both swelling and fading.
local function generated(seconds)
  local random, second = mr.random(1), {}
  for index = 1, RATE do
    local time = index / RATE
    local tone = math.sin(2 * math.pi * (200 + 1500 * time) * time)
    second[index] = (1.1 + math.sin(6 * math.pi * time)) * (0.2 * tone + 0.02 * random:normal())
  end
  local parts = {}
  for index = 1, seconds do
    parts[index] = mr.matrix.new(second):transpose()
  end
  return mr.matrix.stack(parts)
end

-- MFCCs and slopes within 0.01 dB, and the rest within 0.1%. librosa pads the ends in another way
-- when it counts crossings.
local function agree(ours, theirs)
  assert(ours:rows() == theirs:rows() and ours:cols() == theirs:cols(), "the shapes differ")
  for frame = 1, ours:rows() do
    local own, other = ours:row(frame), theirs:row(frame)
    local inner = frame > EDGE_FRAMES and frame <= ours:rows() - EDGE_FRAMES
    for column = 1, inner and #own or MFCC_COLUMNS do
      local allowed = column <= MFCC_COLUMNS and 0.01 or 1e-3 * other[column]
      if math.abs(own[column] - other[column]) > allowed then
        error(
          ("frame %d, column %d: %g against %g"):format(frame, column, own[column], other[column])
        )
      end
    end
  end
end

return function(compare)
  for _, seconds in ipairs { 5, 300 } do
    local samples = generated(seconds)
    compare {
      peer = "librosa",
      size = ("%d s at 16 kHz"):format(seconds),
      inputs = { samples = samples },
      rounds = 3,
      ours = function()
        return mr.audio.frames(samples)
      end,
      agree = agree,
    }
  end
end
