-- NumPy's .npy format, for matrices.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local options = require("moonreel.util.options")

local npy = {}

local MAGIC = "\x93NUMPY"
local DESCRIPTIONS = { f32 = "<f4", f64 = "<f8", i32 = "<i4", i8 = "|i1", u8 = "|u1" }
local TYPES = {}
for type, description in pairs(DESCRIPTIONS) do
  TYPES[description] = type
end
DESCRIPTIONS.root8 = DESCRIPTIONS.u8

---Every header that we write has this size, so it can be filled in after the rows.
npy.HEADER_SIZE = 128

---@param type moonreel.MatrixType
---@param rows integer
---@param cols integer
---@return string
function npy.header(type, rows, cols)
  local fields = "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d), }"
  fields = fields:format(DESCRIPTIONS[type], rows, cols)
  local padding = (" "):rep(npy.HEADER_SIZE - 11 - #fields)
  return MAGIC .. string.pack("<BBs2", 1, 0, fields .. padding .. "\n")
end

---Saves a matrix as a NumPy file. `root8` histograms are written as their byte codes.
---@param path string
---@param matrix moonreel.Matrix
function npy.save(path, matrix)
  options.expect("save", "the path", path, "path")
  options.expect("save", "the matrix", matrix, "Matrix")
  files.write(path, function(file)
    files.must(path, file:write(npy.header(matrix:type(), matrix:rows(), matrix:cols())))
    return matrix:write(file)
  end)
end

---@param path string
---@return string fields
---@return integer offset
local function read_header(path)
  local file <close> = files.must(path, io.open(path, "rb"))
  local start = file:read(1 << 16) or ""
  local format = start:byte(7) == 1 and "<s2" or "<s4"
  local unpacked, fields, after = pcall(string.unpack, format, start, 9)
  if start:sub(1, #MAGIC) ~= MAGIC or not unpacked then
    errors.fail("%s: not a .npy file; write one with numpy.save", path)
  end
  return fields, after - 1
end

---Memory-maps a NumPy file of one dimension (a column) or two.
---@param path string
---@param bytes_as? "root8" Reads unsigned bytes as coded histograms.
---@return moonreel.Matrix
function npy.load(path, bytes_as)
  options.expect("load", "the path", path, "path")
  options.value("load", "the type of bytes", bytes_as, { "string", choices = { "root8" } })
  local fields, offset = read_header(path)
  local description = fields:match("'descr':%s*'([^']*)'")
  local type = TYPES[description]
  if not type then
    errors.fail("%s: cannot read type %s; save it with .astype('float32')", path, description)
  end
  local rows, cols = fields:match("'shape':%s*%((%d+),%s*(%d*),?%s*%)")
  rows, cols = math.tointeger(rows), math.tointeger(cols == "" and 1 or cols)
  if not (rows and cols and rows < 1 << 31 and cols < 1 << 31) then
    errors.fail("%s: expected one or two dimensions; save it with .reshape(len(a), -1)", path)
  end
  ---@cast rows integer
  ---@cast cols integer
  if fields:find("'fortran_order':%s*True") then
    return base.map(path, type, cols, rows, offset):transpose()
  end
  return base.map(path, type == "u8" and bytes_as or type, rows, cols, offset)
end

return npy
