---@meta moonreel.native.base

---@alias moonreel.MatrixType "f32"|"f64"|"i32"|"i8"|"u8"|"root8"
---@alias moonreel.Indices integer[]|moonreel.Matrix

---An immutable table of numbers in C memory. Rows and columns count from 1.
---The type `root8` holds histograms at a byte a bin; each row reads back summing to 1.
---@class moonreel.Matrix
local Matrix = {}

---The number of rows.
---@return integer
function Matrix:rows() end

---The number of columns.
---@return integer
function Matrix:cols() end

---The type of the elements.
---@return moonreel.MatrixType
function Matrix:type() end

---One value.
---@param row integer
---@param col? integer Optional when there is one column.
---@return number
function Matrix:get(row, col) end

---One row as a list.
---@param row integer
---@return number[]
function Matrix:row(row) end

---Every value in one list, row after row.
---@return number[]
function Matrix:values() end

---A list of rows.
---@return number[][]
function Matrix:totable() end

---The raw values.
---@return string
function Matrix:bytes() end

---Writes the raw values to an open file.
---@param file file*
---@return true? written
---@return string? problem
function Matrix:write(file) end

---Rows `first` to `last`, without copying.
---@param first integer
---@param last? integer
---@return moonreel.Matrix
function Matrix:slice(first, last) end

---The same values in another shape, without copying.
---@param rows integer
---@param cols integer
---@return moonreel.Matrix
function Matrix:reshape(rows, cols) end

---The listed rows, in that order.
---@param rows moonreel.Indices
---@return moonreel.Matrix
function Matrix:take(rows) end

---The listed columns, in that order.
---@param cols moonreel.Indices
---@return moonreel.Matrix
function Matrix:columns(cols) end

---Rows become columns.
---@return moonreel.Matrix
function Matrix:transpose() end

---Converts the values. Integer types round and saturate.
---@param type moonreel.MatrixType
---@return moonreel.Matrix
function Matrix:astype(type) end

---The first row that holds NaN or an infinity, if any does.
---@return integer?
function Matrix:first_nonfinite() end

---An immutable, upright RGB picture with square pixels.
---@class moonreel.Image
local Image = {}

---The size in pixels.
---@return integer width
---@return integer height
function Image:size() end

---The colour at (x, y), which count from 1 at the top left.
---@param x integer
---@param y integer
---@return integer red
---@return integer green
---@return integer blue
function Image:pixel(x, y) end

---The pixels as a `u8` matrix of height x (3 * width).
---@return moonreel.Matrix
function Image:matrix() end

---Seeded random numbers, the same on every machine.
---@class moonreel.Random
local Random = {}

---A number in [0, 1).
---@return number
function Random:uniform() end

---A standard normal number.
---@return number
function Random:normal() end

---An integer from 1 to `bound`.
---@param bound integer
---@return integer
function Random:integer(bound) end

---`count` different integers from 1 to `bound`, ascending, as an `i32` column.
---@param bound integer
---@param count integer
---@return moonreel.Matrix
function Random:sample(bound, count) end

---An `f32` matrix of random numbers.
---@param rows integer
---@param cols integer
---@param distribution? "uniform"|"normal"
---@return moonreel.Matrix
function Random:matrix(rows, cols, distribution) end

local base = {}

---A matrix from a list of rows, or from a list of numbers, which makes one row.
---@param values number[][]|number[]|moonreel.Matrix
---@param type? moonreel.MatrixType Default `f32`.
---@return moonreel.Matrix
function base.matrix(values, type) end

---A matrix that holds one value throughout.
---@param rows integer
---@param cols integer
---@param value number
---@param type? moonreel.MatrixType Default `f32`.
---@return moonreel.Matrix
function base.filled(rows, cols, value, type) end

---The `i32` column first, first + 1, ..., last.
---@param first integer
---@param last integer
---@return moonreel.Matrix
function base.sequence(first, last) end

---A matrix from raw values.
---@param bytes string
---@param type moonreel.MatrixType
---@param rows integer
---@param cols integer
---@return moonreel.Matrix
function base.from_bytes(bytes, type, rows, cols) end

---Memory-maps the raw values that start at `offset` in a file.
---@param path string
---@param type moonreel.MatrixType
---@param rows integer
---@param cols integer
---@param offset integer
---@return moonreel.Matrix
function base.map(path, type, rows, cols, offset) end

---Joins matrices top to bottom.
---@param parts moonreel.Matrix[]
---@return moonreel.Matrix
function base.stack(parts) end

---Joins matrices left to right.
---@param parts moonreel.Matrix[]
---@return moonreel.Matrix
function base.beside(parts) end

---An image from packed RGB bytes, top row first.
---@param width integer
---@param height integer
---@param rgb string
---@return moonreel.Image
function base.image(width, height, rgb) end

---A generator of random numbers. Streams of one seed are independent.
---@param seed integer
---@param stream? integer
---@return moonreel.Random
function base.random(seed, stream) end

---Reads, or sets, the number of compute threads. The default is one for each core.
---@param count? integer
---@return integer previous
function base.threads(count) end

---The kernel variants that this processor runs, `plain` first and the best last.
---@return string[]
function base.variants() end

---Restricts kernels to one variant; with no name, lifts the restriction.
---@param name? string
function base.use_variant(name) end

---Seconds on a steady clock.
---@return number
function base.clock() end

---Waits, until Ctrl-C at the latest.
---@param seconds number
function base.sleep(seconds) end

---The most memory, in bytes, that this process has held.
---@return integer
function base.peak_memory() end

---Calls `work`, during which Ctrl-C raises the error "interrupted", also from within C.
---@param work function
---@param ... any
---@return any ...
function base.interruptible(work, ...) end

---Calls `work` to its end; a Ctrl-C in the meantime raises afterwards.
---@param work function
---@param ... any
---@return any ...
function base.uninterrupted(work, ...) end

---The bytes of a plain or gzipped file, refused if there are more than `limit`.
---@param path string
---@param limit integer
---@return string
function base.read_file(path, limit) end

---@param path string
---@param bytes string
function base.write_gzip(path, bytes) end

---Converts up to the first byte that is invalid in `encoding`.
---@param bytes string
---@param encoding string
---@return string text
---@return boolean complete
function base.to_utf8(bytes, encoding) end

---Waits until a file, or a folder's list of names, is on disk.
---@param path string
function base.sync(path) end

---@param path string
---@return string? resolved
---@return string? problem
function base.realpath(path) end

---Takes an exclusive lock, which lasts until the file is closed or the process ends.
---@param file file*
---@return boolean locked
function base.try_lock(file) end

---@param file file*
---@param size integer
---@return true? done
---@return string? problem
function base.truncate(file, size) end

---@param file file*
---@return boolean
function base.is_terminal(file) end

---XXH3, as 16 hexadecimal digits.
---@param bytes string|moonreel.Matrix
---@return string
function base.digest(bytes) end

---@param path string
---@return string
function base.digest_file(path) end

return base
