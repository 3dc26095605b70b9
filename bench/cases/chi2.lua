-- Chi-square distances against Debian's VLFeat, which is given floats and a share of the rows for
-- each thread. The wide rows are stored pyramid histograms of generated frames, which ours reads at a
-- byte a bin; the others are floats with no empty bin. Every distance agrees within 0.1%.
local frames = require("bench.frames")
local mr = require("moonreel")

-- Histograms of overlapping runs of descriptors, each as many as a frame has.
local function pyramids(count)
  local book = mr.codebook.open(mr.codebook.learn(frames.sample("sift", 40000)))
  local descriptors, points = frames.describe("sift", 12, 19)
  local length, random = descriptors[1]:rows(), mr.random(1)
  descriptors, points = mr.matrix.stack(descriptors), mr.matrix.stack(points)
  local runs, places = {}, {}
  for index = 1, count do
    local first = random:integer(descriptors:rows() - length)
    local last = first + length - 1
    runs[index], places[index] = descriptors:slice(first, last), points:slice(first, last)
  end
  return book:encode(runs, places)
end

local function assert_close(ours, theirs)
  theirs = theirs:values()
  for index, value in ipairs(ours:values()) do
    assert(math.abs(value - theirs[index]) <= 1e-3 * theirs[index] + 1e-9, "a distance differs")
  end
end

return function(compare)
  local wide, random = pyramids(256), mr.random(2)
  for _, sides in ipairs {
    { wide:slice(1, 1), mr.matrix.stack { wide, wide, wide, wide } },
    { wide, wide:take(random:sample(256, 256)) },
    { random:matrix(512, 4096), random:matrix(512, 4096) },
    { random:matrix(1000, 64), random:matrix(1000, 64) },
  } do
    local a, b = sides[1], sides[2]
    compare {
      peer = "VLFeat (Debian's)",
      size = ("%d x %d x %d, %s"):format(a:rows(), b:rows(), a:cols(), a:type()),
      inputs = { a = a:astype("f32"), b = b:astype("f32") },
      ours = function()
        return mr.codebook.chi2(a, b)
      end,
      agree = assert_close,
    }
  end
end
