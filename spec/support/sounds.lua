-- Generated sounds, at 16 kHz.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")

local sounds = {}

local RATE = 16000

-- Writes a list or a column of samples as a WAV file of floats.
function sounds.write(path, samples)
  local bytes = base.matrix(samples, "f32"):bytes()
  local format = ("<I2I2I4I4I2I2"):pack(3, 1, RATE, 4 * RATE, 4, 32)
  local body = ("<c4c4s4c4s4"):pack("WAVE", "fmt ", format, "data", bytes)
  files.write(path, ("<c4s4"):pack("RIFF", body))
  return path
end

-- A column of samples: `at` gives the one at each time.
function sounds.of(seconds, at)
  local samples = {}
  for index = 1, math.floor(seconds * RATE) do
    samples[index] = at((index - 1) / RATE)
  end
  return base.matrix(samples):transpose()
end

-- Noise through a resonance near `hertz`: a stand-in for one voice or one kind of sound.
function sounds.hum(seconds, hertz, seed, volume)
  local random, radius, last, before = base.random(seed), 0.95, 0, 0
  local feedback = 2 * radius * math.cos(2 * math.pi * hertz / RATE)
  return sounds.of(seconds, function()
    last, before = feedback * last - radius * radius * before + random:uniform() - 0.5, last
    return last * (volume or 0.03)
  end)
end

return sounds
