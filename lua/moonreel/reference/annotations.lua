-- Reads the LuaCATS annotations of one source file.
local files = require("moonreel.util.files")

local annotations = {}

---A parameter, a result or a field.
---@class moonreel.Slot
---@field name string
---@field type string
---@field text string

---What the comment lines above one line of code say.
---@class moonreel.Annotation
---@field text string
---@field code string The line below them.
---@field params moonreel.Slot[]
---@field returns moonreel.Slot[]
---@field fields moonreel.Slot[]
---@field class? string The class that it declares.
---@field parents? string
---@field hidden? boolean

---A type ends at the first space that is outside brackets and does not follow a colon.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local masked = text:gsub('%b""', function(quoted)
    return ("x"):rep(#quoted)
  end)
  for _, brackets in ipairs { "%b()", "%b{}", "%b<>", ": " } do
    masked = masked:gsub(brackets, function(inner)
      return ("x"):rep(#inner)
    end)
  end
  local length = #masked:match("^%S*")
  return text:sub(1, length), text:match("^%s*(.*)", length + 1)
end

---@param text string A name, a type and a description.
---@return moonreel.Slot
local function named_slot(text)
  local name, rest = text:match("^(%S*)%s*(.*)")
  local type, description = split_type(rest)
  return { name = name, type = type, text = description }
end

---@type table<string, fun(block: moonreel.Annotation, text: string)>
local TAGS = {}

function TAGS.param(block, text)
  table.insert(block.params, named_slot(text))
end

TAGS["return"] = function(block, text)
  local type, rest = split_type(text)
  local name, description = rest:match("^([%l_.][%w_.]*)%s*(.*)")
  table.insert(block.returns, { name = name or "", type = type, text = description or rest })
end

function TAGS.field(block, text)
  local scope = text:match("^(%a+) %S+ %S")
  if scope ~= "package" and scope ~= "private" then table.insert(block.fields, named_slot(text)) end
end

function TAGS.class(block, text)
  block.class, block.parents = text:match("^([%w_.]+):?%s*(.*)")
end

function TAGS.private(block)
  block.hidden = true
end
TAGS.package = TAGS.private
TAGS.internal = TAGS.private -- for other modules, but not for users

---@class moonreel.AnnotatedFile
---@field header string The comment that opens the file.
---@field blocks moonreel.Annotation[]
---@field by_line table<integer, moonreel.Annotation> By the number of the line of code.

---@param source string
---@return moonreel.AnnotatedFile
function annotations.parse(source)
  local file, block, number = { header = "", blocks = {}, by_line = {} }, nil, 0
  for line in source:gmatch("([^\n]*)\n?") do
    number = number + 1
    local comment = line:match("^%s*%-%-%-%s*(.*)")
    if comment then
      block = block or { text = "", params = {}, returns = {}, fields = {} }
      local tag, rest = comment:match("^@(%a+)%s*(.*)")
      if TAGS[tag] then TAGS[tag](block, rest) end
      if not tag then block.text = block.text .. (block.text == "" and "" or " ") .. comment end
    elseif block then
      block.code = line
      file.by_line[number], file.blocks[#file.blocks + 1], block = block, block, nil
    end
  end
  for line in source:gmatch("[^\n]*") do
    if not line:find("^%-%- ") then break end
    file.header = file.header .. (file.header == "" and "" or " ") .. line:sub(4)
  end
  return file
end

---@param path string
---@return moonreel.AnnotatedFile
function annotations.read(path)
  return annotations.parse(files.read_text(path))
end

---@param text string
---@return string
function annotations.first_sentence(text)
  return text:match("^(.-[^%s%u]%.) +[%u`]") or text
end

---The names of the parameters, as in "path, opts?".
---@param block moonreel.Annotation
---@return string
function annotations.arguments(block)
  local optional, names = {}, {}
  for index, param in ipairs(block.params) do
    optional[param.name:match("[^?]*")], names[index] = param.name, param.name
  end
  local written = block.code:match("function[^(]*%((.-)%)")
  return written and written:gsub("[%w_]+", optional) or table.concat(names, ", ")
end

return annotations
