-- Saves plain data (tables, strings, numbers, booleans and matrices) exactly. Loading runs no
-- code and maps the matrices. The layout is in doc/formats.md.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")

local bundle = {}

local MAGIC, VERSION, HEADER = "moonreel", 1, "<c8I4I4c16"
local HEADER_SIZE = HEADER:packsize()
local ALIGNMENT, MAX_DEPTH = 64, 64
local ELEMENT_SIZES = { f32 = 4, f64 = 8, i32 = 4, i8 = 1, u8 = 1, root8 = 1 }

---@param matrix moonreel.Matrix
---@return integer
local function size_of(matrix)
  return matrix:rows() * matrix:cols() * ELEMENT_SIZES[matrix:type()]
end

---A fixed order makes equal tables give equal bytes.
---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  return a < b
end

---@param root any
---@return string outline Everything but the values of the matrices.
---@return moonreel.Matrix[] matrices
local function encode(root)
  local parts, matrices, number_of = {}, {}, {}
  local function add(value, depth)
    if depth > MAX_DEPTH then errors.fail("cannot save a table that contains itself") end
    if getmetatable(value) == "moonreel.Matrix" then
      number_of[value] = number_of[value] or #matrices + 1
      matrices[number_of[value]] = value
      local shape = string.pack("<s1I4I4", value:type(), value:rows(), value:cols())
      parts[#parts + 1] = string.pack("<c1I4", "m", number_of[value]) .. shape .. base.digest(value)
    elseif type(value) == "table" then
      local keys = {}
      for key in next, value do
        if type(key) ~= "string" and type(key) ~= "number" then
          errors.fail("cannot save a table with a %s as a key", type(key))
        end
        keys[#keys + 1] = key
      end
      table.sort(keys, key_order)
      parts[#parts + 1] = string.pack("<c1I4", "t", #keys)
      for _, key in ipairs(keys) do
        add(key, depth + 1)
        add(rawget(value, key), depth + 1)
      end
    elseif type(value) == "string" then
      parts[#parts + 1] = string.pack("<c1s4", "s", value)
    elseif math.type(value) == "integer" then
      parts[#parts + 1] = string.pack("<c1i8", "i", value)
    elseif type(value) == "number" then
      parts[#parts + 1] = string.pack("<c1d", "d", value)
    elseif type(value) == "boolean" then
      parts[#parts + 1] = value and "y" or "n"
    else
      errors.fail("cannot save a %s: only tables, strings, numbers and matrices", type(value))
    end
  end
  add(root, 0)
  return table.concat(parts), matrices
end

local SCALARS = { s = "<s4", i = "<i8", d = "<d" }

---@param outline string
---@param map? fun(type: string, rows: integer, cols: integer, digest: string): moonreel.Matrix
---@return any
local function decode(outline, map)
  local at, matrices = 1, {}
  local function read(format)
    local value
    value, at = string.unpack(format, outline, at)
    return value
  end
  local function value(depth)
    local tag = read("c1")
    if SCALARS[tag] then return read(SCALARS[tag]) end
    if tag == "y" or tag == "n" then return tag == "y" end
    if tag == "m" and map then
      local number = read("<I4")
      local type, rows, cols, digest = read("<s1"), read("<I4"), read("<I4"), read("c16")
      matrices[number] = matrices[number] or map(type, rows, cols, digest)
      return matrices[number]
    end
    if tag ~= "t" or depth > MAX_DEPTH then errors.fail("its outline is unreadable") end
    local fields = {}
    for _ = 1, read("<I4") do
      local key = value(depth + 1)
      fields[key] = value(depth + 1)
    end
    return fields
  end
  return value(0)
end

---16 hexadecimal digits that differ whenever the data does.
---@param value any
---@return string
function bundle.fingerprint(value)
  return base.digest((encode(value)))
end

---@param path string
---@param kind string What the file holds, such as "codebook"; `load` checks it.
---@param value any
function bundle.save(path, kind, value)
  local outline, matrices = encode { kind, value }
  files.write(path, function(file)
    local header = HEADER:pack(MAGIC, VERSION, #outline, base.digest(outline))
    files.must(path, file:write(header, outline))
    local size = HEADER_SIZE + #outline
    for _, matrix in ipairs(matrices) do
      files.must(path, file:write(("\0"):rep(-size % ALIGNMENT)))
      files.must(path, matrix:write(file))
      size = size + -size % ALIGNMENT + size_of(matrix)
    end
    return true
  end)
end

---@param path string
---@param kind string
---@return string
local function read_outline(path, kind)
  local file <close> = files.must(path, io.open(path, "rb"))
  local header = file:read(HEADER_SIZE) or ""
  if #header < HEADER_SIZE or header:sub(1, #MAGIC) ~= MAGIC then
    errors.fail("%s: not a moonreel %s file", path, kind)
  end
  local _, version, size, digest = HEADER:unpack(header)
  if version > VERSION then
    errors.fail("%s: written in format %d by a newer moonreel; upgrade to read it", path, version)
  end
  local outline = size <= file:seek("end") and file:seek("set", HEADER_SIZE) and file:read(size)
  if not outline or base.digest(outline) ~= digest then
    errors.fail("%s: cut short or altered; restore it from a copy", path)
  end
  return outline --[[@as string]]
end

---@param path string
---@param kind string
---@param opts? {verify?: boolean} `verify = false` skips reading the matrices for their checksums.
---@return any
function bundle.load(path, kind, opts)
  local outline = read_outline(path, kind)
  local offset = HEADER_SIZE + #outline
  local read, content = errors.try(decode, outline, function(type, rows, cols, digest)
    offset = offset + -offset % ALIGNMENT
    local matrix = base.map(path, type, rows, cols, offset)
    offset = offset + size_of(matrix)
    if not (opts and opts.verify == false) and base.digest(matrix) ~= digest then
      errors.fail("a checksum differs")
    end
    return matrix
  end)
  if not read or type(content) ~= "table" then
    errors.fail("%s: cut short or altered (%s); restore it from a copy", path, content)
  end
  if content[1] ~= kind then errors.fail("%s: holds a %s, not a %s", path, content[1], kind) end
  return content[2]
end

---Data without matrices, as a string for the catalogue.
---@param value any
---@return string
function bundle.pack(value)
  local outline, matrices = encode(value)
  assert(#matrices == 0, "matrices need bundle.save")
  return outline
end

---@param packed string
---@return any
function bundle.unpack(packed)
  return decode(packed)
end

return bundle
