---@meta moonreel.native.codebook

---Words laid out for assignment.
---@class moonreel.Words
local Words = {}

---The words, a `u8` row each.
---@return moonreel.Matrix
function Words:matrix() end

---Each descriptor's nearest word and its squared distance, as `i32` columns.
---@param descriptors moonreel.Matrix
---@return moonreel.Matrix words
---@return moonreel.Matrix distances
function Words:nearest(descriptors) end

---A histogram for each frame.
---@param descriptors moonreel.Matrix[]
---@param points moonreel.Matrix[]
---@param pyramid integer[][]
---@param sigma number 0 assigns hard.
---@param type "root8"|"f32"
---@return moonreel.Matrix
function Words:encode(descriptors, points, pyramid, sigma, type) end

local codebook = {}

---@param words moonreel.Matrix A `u8` row for each word.
---@return moonreel.Words
function codebook.words(words) end

---Clusters `u8` rows into at most `words` words.
---@param rows moonreel.Matrix
---@param words integer
---@param iterations integer
---@param seed integer
---@param omitted? moonreel.Indices Rows to leave out, ascending.
---@return moonreel.Words
function codebook.kmeans(rows, words, iterations, seed, omitted) end

---Checks a pyramid and counts its cells.
---@param pyramid integer[][]
---@return integer
function codebook.cells(pyramid) end

---The `f32` matrix of sum (x - y)^2 / (x + y) between rows; without `b`, between those of `a`.
---@param a moonreel.Matrix|number[][]
---@param b? moonreel.Matrix|number[][]
---@return moonreel.Matrix
function codebook.chi2(a, b) end

---Returns the previous choice. `cuda` raises an error unless a card is usable.
---@param choice "auto"|"cpu"|"cuda"
---@return string
function codebook.choose_device(choice) end

---@return "cpu"|"cuda" name
---@return string reason
function codebook.device_in_use() end

---Why a card was given up, once for each time that it was.
---@return string?
function codebook.take_device_warning() end

return codebook
