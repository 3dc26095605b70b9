-- LIBSVM's text format: a label, then index:value for each value that is not zero.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")

local libsvm_text = {}

local MAX_DIMS = 1 << 20

---Lines with the label 0. The last index is always written, so that a reader learns the width.
---@param rows moonreel.Matrix
---@return string
function libsvm_text.lines(rows)
  local lines = {}
  for row = 1, rows:rows() do
    local words, values = { "0" }, rows:row(row)
    for index, value in ipairs(values) do
      words[#words + 1] = (value ~= 0 or index == #values) and ("%d:%.9g"):format(index, value)
        or nil
    end
    lines[row] = table.concat(words, " ") .. "\n"
  end
  return table.concat(lines)
end

---Calls `use(index, value)` for each pair of a line. Returns whether the line holds a row.
---@param line string
---@param where string
---@param use fun(index: integer, value: number)
---@return boolean
local function read_line(line, where, use)
  local label, rest = line:match("^[^#]*"):match("^%s*(%S+)(.*)")
  if not label then return false end
  for pair in (label:find(":") and label .. rest or rest):gmatch("%S+") do
    local index, value = pair:match("^(%d+):(.+)$")
    index, value = math.tointeger(index), tonumber(value)
    if index and value and index >= 1 and index <= MAX_DIMS then
      use(index, value)
    elseif not pair:find("^qid:") then
      errors.fail(
        "%s: expected index:value with an index from 1 to %d, got '%s'",
        where,
        MAX_DIMS,
        pair:sub(1, 40)
      )
    end
  end
  if not tonumber(label:match("^[^,:]*")) then
    errors.fail("%s: expected a label, got '%s'; is this LIBSVM's format?", where, label:sub(1, 40))
  end
  return true
end

---@param path string
---@return moonreel.Matrix
function libsvm_text.read(path)
  local text, dims, count = files.read_text(path), 0, 0
  local number = 0
  for line in text:gmatch("[^\n]*") do
    number = number + 1
    local is_row = read_line(line, path .. ":" .. number, function(index)
      dims = math.max(dims, index)
    end)
    count = count + (is_row and 1 or 0)
  end
  if dims == 0 then errors.fail("%s: holds no values", path) end
  if count * dims > 1 << 31 then
    errors.fail("%s: %d rows of %d values are over the limit of 2^31; use .npy", path, count, dims)
  end
  local rows, zeros = {}, base.filled(1, dims, 0):values()
  for line in text:gmatch("[^\n]+") do
    local values = table.move(zeros, 1, dims, 1, {})
    local is_row = read_line(line, path, function(index, value)
      values[index] = value
    end)
    rows[#rows + 1] = is_row and base.matrix(values) or nil
  end
  return base.stack(rows)
end

return libsvm_text
