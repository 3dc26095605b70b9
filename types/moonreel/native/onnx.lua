---@meta moonreel.native.onnx

---An input or an output of a graph.
---@class moonreel.Port
---@field name string
---@field type? "f32"|"i32"|"i64"|"u8" Nil for any other.
---@field shape integer[] -1 for a free axis.

---An input's name, its type, a shape, and the values (`i32` also for `i64`).
---@alias moonreel.Feed [string, string, integer[], moonreel.Matrix]

---A network in ONNX Runtime.
---@class moonreel.Graph
local Graph = {}

---@return moonreel.Port[] inputs
---@return moonreel.Port[] outputs
function Graph:ports() end

---Runs batches in parallel. A batch has an item for each row of its first feed.
---@param batches moonreel.Feed[][]
---@param output string
---@param width integer
---@return moonreel.Matrix values The first `width` values of each item's output.
---@return integer[] shape Of the first batch's output.
function Graph:run(batches, output, width) end

function Graph:close() end

---@class moonreel.Onnx
---@field version string Of ONNX Runtime.
local onnx = {}

---@param path string
---@return moonreel.Graph
function onnx.open(path) end

return onnx
