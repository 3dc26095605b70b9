---@meta moonreel.native.concepts

local concepts = {}

---The weighted mean of the values that are not NaN. If those all weigh 0, their plain mean.
---@param parts moonreel.Matrix[] `f32`, of one shape.
---@param weights number[][] For each part, a weight for each column.
---@return moonreel.Matrix
function concepts.weighted_mean(parts, weights) end

---The root-mean-square chroma in grey levels, of which a tint counts a tenth.
---@param image moonreel.Image
---@return number
function concepts.colourfulness(image) end

return concepts
