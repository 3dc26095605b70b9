-- Text indexes of plain documents, which belong to no collection.
local Analyser = require("moonreel.text.analyser")
local Index = require("moonreel.text.index")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local csv = require("moonreel.util.csv")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

local documents = {}

local KIND = "text index"
local ALIASES = { docno = "id", docid = "id", doc_id = "id" }

---@alias moonreel.AddDocument fun(id: string?, text: string, line: integer)

---@param path string
---@param encoding string?
---@param add moonreel.AddDocument
local function read_csv(path, encoding, add)
  local opts = { encoding = encoding, aliases = ALIASES }
  for line, row in csv.open(path, { { "id", "text" } }, opts).rows do
    add(row.id, row.text or "", line)
  end
end

---Whether a line names the columns, other than as a bare "id" and "text".
---@param line string
---@return boolean
local function is_table_header(line)
  local columns = {}
  for cell in line:sub(1, 4096):lower():gmatch("[^\t,;]+") do
    local name = cell:match("[%w_]+") or ""
    columns[ALIASES[name] or name] = #cell <= #name + 3
  end
  return columns.id and columns.text and not line:lower():find("^[%w_ ]+\t *text%s*$") or false
end

---Everything after the first tab is the text, and quotes mean nothing, unless a header says more.
---@param path string
---@param encoding string?
---@param add moonreel.AddDocument
local function read_tabbed(path, encoding, add)
  local line = 0
  for content in files.read_text(path, { encoding = encoding }):gmatch("[^\n]*") do
    line = line + 1
    if line == 1 and is_table_header(content) then return read_csv(path, encoding, add) end
    local tab = content:find("\t", 1, true)
    if tab and content:find("%S") then
      local id, text = content:sub(1, tab - 1):match("%S.*%f[ \0]"), content:sub(tab + 1)
      id = id and (id:match('^"(.+)"$') or id)
      local name = (id or ""):lower()
      local is_header = (ALIASES[name] or name) == "id" and text:find("^%s*[Tt][Ee][Xx][Tt]%s*$")
      if not is_header then add(id, text, line) end
    elseif content:find("%S") then
      errors.fail("%s:%d: expected an id, a tab and the text", path, line)
    end
  end
end

---@param list table[]
---@param add moonreel.AddDocument
local function read_list(list, add)
  if #list == 0 and next(list) then
    errors.fail("index: expected a list of {id = ..., text = ...}")
  end
  for place, document in ipairs(list) do
    options.value("index", "a document", document, { "table" })
    local id = options.value("index", "an id", document.id or document[1], { "string|integer" })
    local text = document.text or document[2]
    options.value("index", "a document's text", text, { "string", required = true })
    add(id and tostring(id), text, place)
  end
end

---@class moonreel.DocumentOptions
---@field language? string For the stemmer and the stop words (default "en").
---@field stem? boolean Default true.
---@field stop_words? string[] Replaces the language's list.
---@field encoding? string Of the file, if it is not Unicode.

local OPTIONS = {
  language = { "string" },
  stem = { "boolean" },
  stop_words = { "string[]" },
  encoding = { "string" },
}

---@param data moonreel.TextData
---@param ids moonreel.Matrix
---@return moonreel.TextIndex
local function open(data, ids)
  return Index.open(tables.merge(data, { ids = ids }), scores.items { ids = ids:bytes() })
end

---Indexes plain documents: a list of `{id = ..., text = ...}`, a CSV file with those columns, or a
---file with an id, a tab and a text on each line.
---@param source string|table[]
---@param opts? moonreel.DocumentOptions
---@return moonreel.TextIndex
function documents.index(source, opts)
  options.value("index", "the documents", source, { "string|table", required = true })
  local checked = options.check("index", opts, OPTIONS)
  local analysis, ids, texts, seen = Analyser.settings(checked), {}, {}, {}
  local where = type(source) == "string" and source .. ":" or "index: document "
  local function add(id, text, line)
    if not id or id:find("%c") then errors.fail("%s%d: needs an id, on one line", where, line) end
    if seen[id] then errors.fail("%s%d: the id '%s' is used twice", where, line, id) end
    seen[id], ids[#ids + 1], texts[#texts + 1] = true, id, text
  end
  if type(source) == "table" then
    read_list(source, add)
  else
    local read = files.extension(source) == "csv" and read_csv or read_tabbed
    read(source, checked.encoding, add)
  end
  local builder <close> = native.builder(#ids)
  for position, text in ipairs(texts) do
    builder:add(position, text)
  end
  local joined = table.concat(ids, "\n")
  return open(Index.build(builder, analysis, 0), base.from_bytes(joined, "u8", 1, #joined))
end

---Saves an index of plain documents.
---@param path string
---@param index moonreel.TextIndex
function documents.save(path, index)
  options.expect("save", "the path", path, "path")
  if getmetatable(index) ~= Index or not index.data.ids then
    errors.fail("save: expected a path, then an index from mr.text.index")
  end
  bundle.save(path, KIND, index.data)
end

---Memory-maps a saved index.
---@param path string
---@return moonreel.TextIndex
function documents.load(path)
  options.expect("load", "the path", path, "path")
  local data = bundle.load(path, KIND, { verify = false })
  return open(data, data.ids)
end

return documents
