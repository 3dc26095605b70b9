-- Dense SIFT of one frame at step 6 with cells of 6 pixels, unsmoothed, against VLFeat's vl_dsift
-- with its flat window, on one thread because VLFeat has no more. VLFeat keeps its filter between
-- frames and starts from a grey float image; ours starts from RGB and ends with RootSIFT bytes.
local mr = require("moonreel")
local pictures = require("bench.pictures")

local STEP, CELL = 6, 6

-- VLFeat normalises the histogram, clips at 0.2 and normalises again.
local function as_lowe(root)
  local values = pictures.squares(root)
  local length = pictures.length(values)
  for index, value in ipairs(values) do
    values[index] = math.min(value / length, 0.2)
  end
  return values
end

return function(compare)
  for _, size in ipairs { { 352, 288 }, { 1280, 720 } } do
    local width, height = size[1], size[2]
    local image = pictures.generate(width, height, 1)
    compare {
      peer = "VLFeat vl_dsift, flat window",
      size = ("%dx%d"):format(width, height),
      threads = 1,
      inputs = { rgb = image:matrix(), step = STEP, cell = CELL },
      ours = function()
        return (mr.describe.dense(image, { step = STEP, cells = { CELL }, smoothing = 0 }))
      end,
      agree = function(ours, theirs)
        assert(ours:rows() == theirs:rows(), "the grids differ")
        -- The two treat the picture's edge differently, so the outer points are passed over.
        local columns = (width - 3 * CELL - 1) // STEP + 1
        for row = columns + 1, ours:rows() - columns, 7 do
          if row % columns > 1 then
            local cosine = pictures.cosine(as_lowe(ours:row(row)), theirs:row(row))
            assert(cosine > 0.995, ("descriptor %d: cosine %.4f"):format(row, cosine))
          end
        end
      end,
    }
  end
end
