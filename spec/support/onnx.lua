-- Writes small ONNX files, in the protocol-buffer encoding of onnx.proto.
local onnx = {}

local TYPES = { f32 = 1, u8 = 2, i32 = 6, i64 = 7 }
local PACKING = { f32 = "<f", i64 = "<i8" }
local IR_VERSION, OPSET, INT, INTS = 7, 13, 2, 7

local function varint(number)
  if number >> 7 == 0 then return string.char(number) end
  return string.char(number & 127 | 128) .. varint(number >> 7)
end

-- A field for each value, which is an integer or a string of bytes.
local function field(number, ...)
  local parts = {}
  for index, value in ipairs { ... } do
    parts[index] = type(value) == "number" and varint(number << 3) .. varint(value)
      or varint(number << 3 | 2) .. varint(#value) .. value
  end
  return table.concat(parts)
end

-- Each of these gives a part of a graph.

function onnx.constant(name, kind, shape, values)
  local bytes = {}
  for index, value in ipairs(values) do
    bytes[index] = PACKING[kind]:pack(value)
  end
  local header = field(1, table.unpack(shape)) .. field(2, TYPES[kind]) .. field(8, name)
  return field(5, header .. field(9, table.concat(bytes)))
end

function onnx.node(operator, inputs, output, attributes)
  local node = field(1, table.unpack(inputs)) .. field(2, output) .. field(4, operator)
  for name, value in pairs(attributes or {}) do
    local typed = type(value) == "table" and field(8, table.unpack(value)) .. field(20, INTS)
      or field(3, value) .. field(20, INT)
    node = node .. field(5, field(1, name) .. typed)
  end
  return field(1, node)
end

-- A string in the shape is a free axis.
function onnx.input(name, kind, shape)
  local axes = ""
  for _, size in ipairs(shape) do
    axes = axes .. field(1, field(type(size) == "number" and 1 or 2, size))
  end
  return field(11, field(1, name) .. field(2, field(1, field(1, TYPES[kind]) .. field(2, axes))))
end

function onnx.output(name)
  return field(12, field(1, name) .. field(2, field(1, field(1, TYPES.f32))))
end

function onnx.model(parts)
  local graph = table.concat(parts) .. field(2, "made for a spec")
  return field(1, IR_VERSION) .. field(7, graph) .. field(8, field(2, OPSET))
end

-- Calls `define` to define specs that need ONNX Runtime, or reports them as skipped.
function onnx.with_runtime(define)
  if package.searchpath("moonreel.native.onnx", package.cpath) then return define() end
  require("busted").pending("needs ONNX Runtime: scripts/setup-models")
end

return onnx
