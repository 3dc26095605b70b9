-- The API reference in Markdown.
local annotations = require("moonreel.reference.annotations")
local api = require("moonreel.reference.api")
local tables = require("moonreel.util.tables")

local OPENING = [[
# API reference

`scripts/reference` writes this page from the annotations in the source. In the [REPL](repl.md),
`help(x)` gives the full text of an entry. `mr` is `require "moonreel"`, and `?` marks what is optional.]]

---@param text string
---@return string
local function code(text)
  return text == "" and "" or "`" .. text .. "`"
end

---@param blocks string[]
---@param header string[]
---@param rows string[][]
local function add_table(blocks, header, rows)
  if #rows == 0 then return end
  local lines = tables.map(tables.extend({ header }, rows), function(cells)
    return "| " .. table.concat(cells, "\t"):gsub("|", "\\|"):gsub("\t", " | ") .. " |"
  end)
  table.insert(lines, 2, ("|---"):rep(#header) .. "|")
  blocks[#blocks + 1] = table.concat(lines, "\n")
end

---@param blocks string[]
---@param entry moonreel.ApiEntry|moonreel.ApiClass
---@param heading string
local function add_section(blocks, entry, heading)
  blocks[#blocks + 1] = heading .. " " .. entry.name
  if entry.text ~= "" then blocks[#blocks + 1] = entry.text end
  local fields = tables.map(entry.fields or {}, function(field)
    return { code(field.name), code(api.type_of(field)), field.text }
  end)
  add_table(blocks, { "Field", "Type", "Meaning" }, fields)
  local rows, inner = {}, {}
  for _, member in ipairs(entry.members) do
    local types = tables.map(member.block and member.block.returns or {}, api.type_of)
    local name = code(api.signature(member))
    if member.members then
      name, inner[#inner + 1] = ("[%s](#%s)"):format(name, (member.name:gsub("%.", ""))), member
    end
    rows[#rows + 1] =
      { name, code(table.concat(types, ", ")), annotations.first_sentence(member.text) }
  end
  add_table(blocks, { "Name", "Returns", "Purpose" }, rows)
  for _, member in ipairs(inner) do
    add_section(blocks, member, heading)
  end
end

---@return string
return function()
  local found, blocks = api.get(), { OPENING }
  add_section(blocks, found.root, "##")
  for _, has_methods in ipairs { true, false } do
    blocks[#blocks + 1] = has_methods and "## Objects" or "## Options and records"
    for _, name in ipairs(tables.keys(found.classes)) do
      local class = found.classes[name]
      if (#class.members > 0) == has_methods then add_section(blocks, class, "###") end
    end
  end
  return table.concat(blocks, "\n\n") .. "\n"
end
