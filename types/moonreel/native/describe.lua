---@meta moonreel.native.describe

---@class moonreel.LocalResult
---@field descriptors moonreel.Matrix[] For each image, a `u8` row for each point.
---@field points moonreel.Matrix[] For each image, `f32` rows of x, y, scale and angle.

---@class moonreel.GlobalRequest
---@field descriptor string
---@field layout string

local describe = {}

---Answers each request on every image. A request holds the options of describe/sampling.lua.
---@param images moonreel.Image[]
---@param requests table[]
---@return moonreel.LocalResult[]
function describe.local_descriptors(images, requests) end

---For each request, an `f32` matrix with a row for each image.
---@param images moonreel.Image[]
---@param requests moonreel.GlobalRequest[]
---@return moonreel.Matrix[]
function describe.global_descriptors(images, requests) end

---@param request moonreel.GlobalRequest
---@return integer dims
---@return "histogram"|"probabilities"|"measurements" kind
function describe.global_shape(request) end

return describe
