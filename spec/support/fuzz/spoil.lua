-- Turns good values into bad ones. No string here holds a slash or names a host, and a path is only
-- ever replaced whole, so whatever is read or written lies in the scratch folder.
local base = require("moonreel.native.base")
local tables = require("moonreel.util.tables")

local spoil = {}

local NAN, INFINITY, DEEPEST = 0 / 0, math.huge, 12
-- stylua: ignore
local NUMBERS = {
  0, 1, 2, 33, 300, -1, 0.5, -0.5, 1e-300, 3e38, 1e308, -1e308, NAN, INFINITY, -INFINITY,
  0x7FFFFFFF, 0x80000000, -0x80000000, 0x100000001, 0x20000000000000, math.maxinteger, math.mininteger,
}
local STRINGS = { "no such", "%s %n %", "a\0b", "\xFF\xC3 ", " \n", ("long "):rep(1000) }
local TYPES = { "f32", "f64", "i32", "i8", "u8", "root8" }

local function pick(random, list)
  return list[random:integer(#list)]
end

local function is_matrix(value)
  return getmetatable(value) == "moonreel.Matrix"
end

local function is_plain(value)
  return type(value) == "table" and not getmetatable(value)
end

local function sorted_keys(value)
  local keys = {}
  for key in pairs(value) do
    if type(key) == "string" or type(key) == "number" then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return a < b
  end)
  return keys
end

local function resized(matrix, rows, cols)
  local bytes, count = matrix:bytes(), matrix:rows() * matrix:cols()
  if count == 0 then return base.filled(rows, cols, 1, matrix:type()) end
  local size = rows * cols * (#bytes // count)
  return base.from_bytes(bytes:rep(size // #bytes + 1):sub(1, size), matrix:type(), rows, cols)
end

-- A function that spoils any matrix in one and the same way.
local function matrix_change(random)
  local way, number, type = random:integer(7), pick(random, NUMBERS), pick(random, TYPES)
  local side, place = random:integer(6), random:uniform()
  local function other(size)
    return ({ 0, 1, math.max(size - 1, 0), size + 1, 2 * size + 3, 131 })[side]
  end
  return function(matrix)
    local rows, cols = matrix:rows(), matrix:cols()
    if way == 1 then return resized(matrix, other(rows), cols), "rows" end
    if way == 2 then return resized(matrix, rows, other(cols)), "columns" end
    if way == 3 then return resized(matrix, other(rows), other(cols)), "shape" end
    if way == 4 then return matrix:astype(type), "type" end
    if way == 5 or rows * cols == 0 then
      return base.filled(rows, cols, number, matrix:type()), "all " .. number
    end
    local bytes, one = matrix:bytes(), base.filled(1, 1, number, matrix:type()):bytes()
    local at = math.floor(place * rows * cols) * #one
    bytes = bytes:sub(1, at) .. one .. bytes:sub(at + #one + 1)
    return base.from_bytes(bytes, matrix:type(), rows, cols), "one " .. number
  end
end

local function image(random)
  local width, height = pick(random, { 1, 2, 7, 33, 400 }), pick(random, { 1, 3, 8, 17 })
  return base.image(
    width,
    height,
    random:matrix(height, 3 * width):bytes():sub(1, 3 * width * height)
  )
end

-- A short text that tells values apart.
function spoil.show(value)
  if type(value) == "string" then return ("%q"):format(value:sub(1, 12)):gsub("\n", "n") .. "" end
  if is_plain(value) then
    local key, first = next(value)
    return key
        and ("{%s=%s,..}"):format(type(key) == "string" and key or "#" .. #value, type(first))
      or "{}"
  end
  local metatable = debug.getmetatable(value)
  if is_matrix(value) or not metatable then
    return type(value) == "function" and "function" or tostring(value)
  end
  return rawget(metatable, "__name") or "object"
end

local function nothing() end

-- A value of any type. `objects` are more to choose from.
function spoil.any(random, objects)
  local way = random:integer(9)
  if way == 1 then return nil end
  if way == 2 then return pick(random, { true, false, nothing }) end
  if way == 3 then return pick(random, NUMBERS) end
  if way == 4 then return pick(random, STRINGS) end
  if way == 5 then return pick(random, { {}, { {} }, { "no such" }, { 1, 2 }, { unknown = 1 } }) end
  if way == 6 then return matrix_change(random)(base.filled(2, 3, 1)), nil end
  return objects[1] and pick(random, objects)
end

-- A bad value of the same type.
local function similar(random, value)
  if type(value) == "number" then
    return pick(random, tables.extend({ value + 1, value - 1, -value, 2 * value }, NUMBERS))
  elseif type(value) == "string" then
    return pick(random, STRINGS)
  elseif is_matrix(value) then
    return matrix_change(random)(value)
  elseif getmetatable(value) == "moonreel.Image" then
    return image(random)
  elseif is_plain(value) then
    local changed, way = tables.merge(value), random:integer(5)
    for index = #value + 1, way == 5 and #value > 0 and 70 or 0 do
      changed[index] = changed[index - #value]
    end
    if way == 1 then return {} end
    if way == 2 then changed[#changed] = nil end
    if way == 3 then changed[#changed + 1] = value[1] end
    if way == 4 then
      changed[1], changed[#changed] = value[#value], value[1]
    end
    return changed
  end
  return not value
end

-- A copy of a table with one thing wrong, and what that is. `how` has `objects`, the `depth` to
-- which nested tables are entered, and optionally the `keys` to choose from at the top.
function spoil.one(random, whole, how)
  local function change(value, depth, keys)
    local copy, key = tables.merge(value), pick(random, keys)
    local old, what = value[key], nil
    local inner = is_plain(old) and depth < how.depth and sorted_keys(old) or {}
    if inner[1] and random:integer(how.depth + 1) > 1 then
      copy[key], what = change(old, depth + 1, inner)
      return copy, ("[%s]%s"):format(key, what)
    elseif old ~= nil and random:integer(3) > 1 then
      copy[key], what = similar(random, old)
    else
      copy[key] = spoil.any(random, how.objects)
    end
    return copy, ("[%s] = %s %s"):format(key, spoil.show(copy[key]), what or "")
  end
  return change(whole, 1, how.keys or sorted_keys(whole))
end

-- A copy in which every matrix is spoilt alike, so that they still fit each other, or just one is.
function spoil.matrices(random, whole, just_one)
  local change, what, count, chosen = matrix_change(random), "none", 0, 0
  local function visit(value, depth)
    if is_matrix(value) then
      count = count + 1
      if not chosen or chosen == count then
        value, what = change(value)
      end
    elseif is_plain(value) and depth < DEEPEST then
      value = tables.merge(value)
      for _, key in ipairs(sorted_keys(value)) do
        value[key] = visit(value[key], depth + 1)
      end
    end
    return value
  end
  visit(whole, 0) -- only counts
  chosen, count = just_one and random:integer(math.max(count, 1)), 0
  return visit(whole, 0), (chosen and "matrix " .. chosen or "every matrix") .. ": " .. what
end

spoil.pick = pick

return spoil
