-- mr.describe: visual descriptors of one image.
local native = require("moonreel.native.describe")
local sampling = require("moonreel.describe.sampling")

local describe = {}

---SIFT, a colour variant of it or SURF on a regular grid.
---@param image moonreel.Image
---@param opts? table
---@return moonreel.Matrix descriptors
---@return moonreel.Matrix points
function describe.dense(image, opts)
  local request = sampling.check("describe.dense", "dense", opts)
  local result = native.local_descriptors({ image }, { request })[1]
  return result.descriptors[1], result.points[1]
end

return describe
