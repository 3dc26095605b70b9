-- Dense descriptors of generated 352x288 frames, for the codebook's benchmarks.
local mr = require("moonreel")
local pictures = require("bench.pictures")

local frames = {}

local images = setmetatable({}, {
  __index = function(made, seed)
    made[seed] = pictures.generate(352, 288, seed)
    return made[seed]
  end,
})

-- The descriptors and the points of frames `first` to `last`, as two lists.
function frames.describe(descriptor, first, last)
  local descriptors, points = {}, {}
  for seed = first, last do
    local index = seed - first + 1
    descriptors[index], points[index] = mr.describe.dense(images[seed], { descriptor = descriptor })
  end
  return descriptors, points
end

-- `count` descriptors drawn from the first frames, of which each has over 4,000.
function frames.sample(descriptor, count)
  local all = mr.matrix.stack((frames.describe(descriptor, 1, count // 4000 + 1)))
  return all:take(mr.random(1):sample(all:rows(), count))
end

return frames
