-- Generated sounds, at 16 kHz.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")

local sounds = {}

local RATE = 16000

function sounds.read(path)
  local sound <close> = require("moonreel.media").sound(path)
  return sound:read(300 * RATE)
end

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

-- A second with a hum in its middle.
function sounds.burst(hertz, seed)
  local pause = base.filled(RATE // 5, 1, 0)
  return base.stack { pause, sounds.hum(0.6, hertz, seed), pause }
end

-- Writes folder/001.mp4 and so on: a test picture that drifts, and each of `tracks` in turn as
-- 48 kHz stereo AAC, cut or padded to a whole number of `seconds`. Returns their paths.
function sounds.videos(folder, tracks, seconds)
  local parts, paths, length = {}, {}, seconds * RATE
  for index, track in ipairs(tracks) do
    parts[index] = base.stack({ track, base.filled(length, 1, 0) }):slice(1, length)
    paths[index] = ("%s/%03d.mp4"):format(folder, index)
  end
  files.make_folder(folder)
  local wave = sounds.write(folder .. "/tracks.wav", base.stack(parts))
  local command = "LD_PRELOAD= ffmpeg -v error -nostdin -f lavfi -i testsrc2=s=96x64:r=5:d=%d -i %s "
    .. "-ar 48000 -ac 2 -aac_coder fast -force_key_frames 'expr:gte(t,n_forced*%d)' -bf 0 -f segment "
    .. "-segment_time %d -segment_start_number 1 -reset_timestamps 1 %s/%%03d.mp4"
  local quote = require("spec.support").quote
  assert(
    os.execute(command:format(#tracks * seconds, quote(wave), seconds, seconds, quote(folder)))
  )
  files.remove(wave)
  return paths
end

-- A folder of `count` clips of a second, a random half with a low hum and the rest with a high one, and their labels.
function sounds.hum_videos(folder, count)
  local tracks, labels, low = {}, {}, {}
  for _, index in ipairs(base.random(1):sample(count, count // 2):values()) do
    low[index] = true
  end
  for index = 1, count do
    tracks[index] = sounds.burst((low[index] and 500 or 2500) + 10 * index, index)
  end
  for index, path in ipairs(sounds.videos(folder, tracks, 1)) do
    labels[index] = { file = path, label = low[index] and "low" or "high" }
  end
  return labels
end

return sounds
