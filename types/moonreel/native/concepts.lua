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

---The log-odds of concepts that exclude each other, from those of separate detectors.
---@param log_odds moonreel.Matrix
---@param none number The odds of a rival that stands for no concept at all.
---@return moonreel.Matrix
function concepts.compete(log_odds, none) end

---@type integer
concepts.MOST_WEIGHT = 63

---The dot product of each row with each row of weights. A `root8` row stands for its square roots.
---@param rows moonreel.Matrix `u8` or `root8`.
---@param weights moonreel.Matrix `i8`, within plus and minus MOST_WEIGHT.
---@return moonreel.Matrix
function concepts.project(rows, weights) end

---Some columns of the vectors that `project` takes the rows for, less their means.
---@param rows moonreel.Matrix
---@param first integer
---@param last integer
---@return moonreel.Matrix
---@return number[] means
function concepts.centred(rows, first, last) end

---The `f64` solution of (gram + ridge I) x = targets.
---@param gram moonreel.Matrix
---@param targets moonreel.Matrix
---@param ridge number
---@return moonreel.Matrix
function concepts.ridge(gram, targets, ridge) end

return concepts
