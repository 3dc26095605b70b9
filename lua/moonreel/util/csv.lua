-- Tables with a header, as spreadsheets and people save them.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local lpeg = require("lpeg")

local csv = {}

local SEPARATORS = { ",", ";", "\t", "|" }
local HEADER_WITHIN = 30 -- records, to pass titles and notes
local MAX_BYTES = 512 << 20

---@param text string
---@return string
local function trimmed(text)
  if text:find("^[%s\xC2]") or text:find("[%s\xA0]$") then
    text = text:gsub("\u{A0}", " ")
    return text:match("^%s*(.*%S)") or ""
  end
  return text
end

---Matches one record; captures its fields and where the next starts.
---@param separator string
---@return any
local function record_pattern(separator)
  local P, S, C, Cs = lpeg.P, lpeg.S, lpeg.C, lpeg.Cs
  local quoted = P(" ") ^ 0 * '"' * Cs((1 - P('"') + P('""') / '"') ^ 0) * '"' * P(" ") ^ 0
  local plain = -(P(" ") ^ 0 * '"') * C((1 - S(separator .. "\n")) ^ 0)
  local field = (quoted + plain) / trimmed
  return lpeg.Ct(field * (separator * field) ^ 0) * (P("\n") + -1) * lpeg.Cp()
end

---Iterates over the records that are not empty; a malformed one comes as `false`.
---@param text string
---@param separator string
---@return fun(): integer?, string[]|false
local function records(text, separator)
  local pattern, at, next_line = record_pattern(separator), 1, 1
  return function()
    while at <= #text do
      local line, fields, after = next_line, pattern:match(text, at)
      after = after or (text:find("\n", at, true) or #text) + 1
      repeat
        at, next_line = (text:find("\n", at, true) or #text) + 1, next_line + 1
      until at >= after
      local content = fields and table.concat(fields)
      if content ~= "" and content ~= "```" then return line, fields or false end
    end
    return nil, false
  end
end

---@param name string
---@return string
local function column_name(name)
  return (name:lower():gsub("^#%s*", ""):gsub("[%s%-]+", "_"))
end

---@class moonreel.CsvOptions: moonreel.TextOptions
---@field aliases? table<string, string> Other spellings of column names.

---@param fields string[]
---@param layouts string[][]
---@param aliases table<string, string>
---@return string[]? names
---@return integer? layout
local function as_header(fields, layouts, aliases)
  local names, present = {}, {}
  for index, field in ipairs(fields) do
    names[index] = aliases[column_name(field)] or column_name(field)
    present[names[index]] = true
  end
  for layout, required in ipairs(layouts) do
    local complete = true
    for _, name in ipairs(required) do
      complete = complete and present[name]
    end
    if complete then return names, layout end
  end
end

---@class moonreel.CsvTable
---@field layout integer Which of the layouts the header has.
---@field columns table<string, integer> The header's names, in lower case.
---@field header string[] The header as it is written.
---@field separator string
---@field rows fun(): integer?, table<string, string> Line number and non-empty cells by column.

---@param path string
---@param names string[]
---@param rest fun(): integer?, string[]|false
---@return fun(): integer?, table<string, string>
local function rows_by_name(path, names, rest)
  return function()
    for line, fields in rest do
      if not fields then
        errors.fail('%s:%d: a quote is not closed; write " within a quoted cell as ""', path, line)
      end
      local row, repeats_header = {}, true
      for index, field in
        ipairs(fields --[[@as string[] ]])
      do
        repeats_header = repeats_header and column_name(field) == (names[index] or "")
        if field ~= "" and not names[index] then
          errors.fail("%s:%d: more cells than columns; quote cells with separators", path, line)
        end
        if field ~= "" then row[names[index]] = field:match("^'([=+@-].*)") or field end
      end
      if not repeats_header then return line, row end
    end
    return nil, {}
  end
end

---Opens a table whose header has all the columns of one of the layouts. The separator, letter
---case, empty rows and anything above the header do not matter.
---@param path string
---@param layouts string[][]
---@param opts? moonreel.CsvOptions
---@return moonreel.CsvTable
function csv.open(path, layouts, opts)
  opts = opts or {}
  local text = files.read_text(path, { encoding = opts.encoding, limit = opts.limit or MAX_BYTES })
  for _, separator in ipairs(SEPARATORS) do
    local rest = records(text, separator)
    for _ = 1, HEADER_WITHIN do
      local line, fields = rest()
      local names, layout = as_header(fields or {}, layouts, opts.aliases or {})
      if names and layout then
        local columns = {}
        for index, name in ipairs(names) do
          if columns[name] and name ~= "" then
            errors.fail("%s:%d: two columns are named '%s'; rename one", path, line, name)
          end
          columns[name] = index
        end
        local rows = rows_by_name(path, names, rest)
        return {
          layout = layout,
          columns = columns,
          header = fields or {},
          rows = rows,
          separator = separator,
        }
      end
    end
  end
  local wanted = {}
  for index, required in ipairs(layouts) do
    wanted[index] = table.concat(required, ",")
  end
  error(("%s: no header row with the columns %s"):format(path, table.concat(wanted, " or ")), 0)
end

---A cell's number, which may have a decimal comma, or an error that starts with `where`.
---@param sheet moonreel.CsvTable
---@param cell string
---@param where string The file, the line and the column.
---@return number
function csv.number(sheet, cell, where)
  if sheet.separator == "," and cell:find("^%-?[1-9]%d?%d?,%d%d%d$") then
    errors.fail("%s is '%s', which could be thousands or a decimal; remove the comma", where, cell)
  end
  return tonumber(cell)
    or tonumber((cell:gsub(",", "."):gsub("\u{2212}", "-")))
    or error(("%s is '%s', not a plain number"):format(where, cell:sub(1, 40)), 0)
end

---One line. Text that a spreadsheet would run as a formula gets a leading apostrophe, which
---`open` removes. Numbers keep every digit.
---@param cells (string|number)[]
---@return string
function csv.line(cells)
  local written = {}
  for index, cell in ipairs(cells) do
    if type(cell) == "string" then
      if cell:find("^[=+@\t\r-]") and not tonumber(cell) then cell = "'" .. cell end
      written[index] = cell:find('[",;\t\r\n]') and '"' .. cell:gsub('"', '""') .. '"' or cell
    else
      local short = ("%.15g"):format(cell)
      written[index] = tonumber(short) == cell and short or ("%.17g"):format(cell)
    end
  end
  return table.concat(written, ",") .. "\n"
end

return csv
