-- The strongest Harris-Laplace points of one frame, against VLFeat's vl_covdet, on one thread
-- because VLFeat has no more. Both use three levels an octave and neither doubles the picture.
-- VLFeat keeps its buffers, starts from a grey float image, and is given the threshold that leaves
-- just these points. The two choose scales differently, so only positions are compared.
local mr = require("moonreel")
local pictures = require("bench.pictures")
local repeatability = require("bench.repeatability")

return function(compare)
  for _, size in ipairs { { 352, 288, 400 }, { 1280, 720, 3000 } } do
    local image, count = pictures.generate(size[1], size[2], 1), size[3]
    compare {
      peer = "VLFeat vl_covdet",
      size = ("%dx%d, %d points"):format(size[1], size[2], count),
      threads = 1,
      inputs = { pictures = { image:matrix() }, count = count },
      ours = function()
        return mr.describe.harris_laplace(image, { limit = count })
      end,
      agree = function(ours, theirs)
        local counts = ("%d and %d points"):format(ours:rows(), theirs[1]:rows())
        assert(ours:rows() == count and theirs[1]:rows() >= 0.9 * count, counts)
        local shared = repeatability.share_near(image, ours, theirs[1], 2)
        assert(shared > 0.6, ("only %.2f of the points are shared"):format(shared))
      end,
    }
  end
end
