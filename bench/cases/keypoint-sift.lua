-- Lowe's SIFT at the same oriented Harris-Laplace points, scale space included, against OpenCV's
-- SIFT.compute. OpenCV starts from a grey image and ready KeyPoint objects that name their pyramid
-- level, so it does not double the picture. It rounds points to whole pixels, hence the tolerance.
local mr = require("moonreel")
local pictures = require("bench.pictures")

return function(compare)
  for _, size in ipairs { { 352, 288, 1000 }, { 1280, 720, 5000 } } do
    local image = pictures.generate(size[1], size[2], 1)
    local points = mr.describe.harris_laplace(image, { limit = size[3], oriented = true })
    compare {
      peer = "OpenCV SIFT.compute",
      size = ("%dx%d, %d points"):format(size[1], size[2], points:rows()),
      inputs = { rgb = image:matrix(), points = points },
      ours = function()
        return mr.describe.at(image, points)
      end,
      agree = function(ours, theirs)
        assert(ours:rows() == theirs:rows(), "the points differ")
        local mean = 0
        for row = 1, ours:rows() do
          mean = mean + pictures.cosine(pictures.squares(ours:row(row)), theirs:row(row))
        end
        mean = mean / ours:rows()
        assert(mean > 0.98, ("mean cosine %.4f"):format(mean))
      end,
    }
  end
end
