-- Tables and notes as text, Markdown, LaTeX and CSV. Names from users stay text in each.
local csv = require("moonreel.util.csv")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local markup = {}

---Each row's cells, escaped, with the best figures emphasised.
---@param rows moonreel.ResultTable
---@param escape fun(text: string): string
---@param emphasis string A format.
---@return string[][]
function markup.cells(rows, escape, emphasis)
  return tables.map(rows, function(row)
    return tables.map(row, function(cell, column)
      local text = escape(format.printable(cell))
      return row.best and row.best[column] and emphasis:format(text) or text
    end)
  end)
end

---@param all moonreel.ResultTable[]
---@param notes string[]
---@return string
function markup.text(all, notes)
  local blocks = tables.map(all, function(rows)
    return (format.table(rows):gsub(" +\n", "\n"))
  end)
  blocks[#blocks + 1] = table.concat(tables.map(notes, format.printable), "\n")
  return table.concat(blocks, "\n\n") .. "\n"
end

---@param text string
---@return string
local function markdown_text(text)
  return (text:gsub("[\\`*_%[%]<>|&~$#]", "\\%0"))
end

---@param all moonreel.ResultTable[]
---@param notes string[]
---@return string
function markup.markdown(all, notes)
  local blocks = tables.map(all, function(rows)
    local lines = tables.map(markup.cells(rows, markdown_text, "**%s**"), function(cells)
      return "| " .. table.concat(cells, " | ") .. " |"
    end)
    table.insert(lines, 2, "|---|" .. ("--:|"):rep(#rows[1] - 1))
    return table.concat(lines, "\n")
  end)
  blocks[#blocks + 1] = markdown_text(format.printable(table.concat(notes, " ")))
  return table.concat(blocks, "\n\n") .. "\n"
end

-- After \\, LaTeX would take a leading [ or * as part of the command.
local LATEX = {
  ["\\"] = "\\textbackslash{}",
  ["~"] = "\\textasciitilde{}",
  ["^"] = "\\textasciicircum{}",
  ["<"] = "\\textless{}",
  [">"] = "\\textgreater{}",
  ["|"] = "\\textbar{}",
  ["["] = "{[}",
  ["*"] = "{*}",
}

---@param text string
---@return string
local function latex_text(text)
  if text:find("^%-%d+%.%d+$") then return "$-$" .. text:sub(2) end
  return (
    text:gsub("[\\~^<>|[*&%%$#_{}]", function(mark)
      return LATEX[mark] or ("\\" .. mark)
    end)
  )
end

---@param all moonreel.ResultTable[]
---@param notes string[]
---@return string
function markup.latex(all, notes)
  local blocks = tables.map(all, function(rows)
    local lines = tables.map(markup.cells(rows, latex_text, "\\textbf{%s}"), function(cells)
      return table.concat(cells, " & ") .. " \\\\"
    end)
    table.insert(lines, 2, "\\midrule")
    return ("\\begin{tabular}{l%s}\n\\toprule\n%s\n\\bottomrule\n\\end{tabular}"):format(
      ("r"):rep(#rows[1] - 1),
      table.concat(lines, "\n")
    )
  end)
  blocks[#blocks + 1] = "% " .. table.concat(tables.map(notes, format.printable), "\n% ")
  return table.concat(blocks, "\n\n") .. "\n"
end

---@param rows (string|number)[][]
---@return string
function markup.csv(rows)
  return table.concat(tables.map(rows, csv.line))
end

return markup
