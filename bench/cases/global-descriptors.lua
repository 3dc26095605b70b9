-- The six descriptors that IBM's paper names, in its layouts, from one RGB frame on one thread. The
-- peer shares its colour conversions too, and uses OpenCV's 8-bit HSV and Lab, which are its
-- fastest. Their rounding moves some pixels to a neighbouring bin, hence the tolerance.
local mr = require("moonreel")
local pictures = require("bench.pictures")

local NAMES = {
  "color-histogram-global",
  "color-correlogram-global",
  "color-moments-grid",
  "wavelet-texture-grid",
  "edge-histogram-global",
  "thumbnail-global",
}

return function(compare)
  for _, size in ipairs { { 352, 288 }, { 1280, 720 } } do
    local image = pictures.generate(size[1], size[2], 1)
    compare {
      peer = "OpenCV and NumPy",
      size = ("%dx%d"):format(size[1], size[2]),
      threads = 1,
      inputs = { rgb = image:matrix() },
      ours = function()
        return mr.describe.pool(image, NAMES)
      end,
      agree = function(ours, theirs)
        for _, name in ipairs(NAMES) do
          local cosine = pictures.cosine(ours[name]:values(), theirs[name]:values())
          assert(cosine > 0.97, ("%s: cosine %.4f"):format(name, cosine))
        end
      end,
    }
  end
end
