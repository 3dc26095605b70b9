local base = require("moonreel.native.base")
local csv = require("moonreel.util.csv")
local native = require("moonreel.native.eval")
local tables = require("moonreel.util.tables")

local ROWS_AT_ONCE = 1024

---@param columns moonreel.Matrix[]
---@param first integer
---@return string[]
local function cells_from(columns, first)
  return native.cells(base.beside(tables.map(columns, function(column)
    return column:slice(first, math.min(first + ROWS_AT_ONCE - 1, column:rows()))
  end)))
end

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:option("--concept", "Only this concept; may be repeated."):argname("NAME"):count("*")
  end,

  run = function(c, args)
    local names = args.concept[1] and args.concept or tables.pluck(c:concepts(), "name")
    if #names == 0 then c:concept("") end -- raises, saying how to get concepts
    local columns = tables.map(names, function(name)
      collectgarbage("step")
      return c:concept(name):column():astype("f32")
    end)
    io.write(csv.line(tables.extend({ "shot", "file" }, names)))
    local cells = {}
    for shot in c:shots() do
      local row = (shot.position - 1) % ROWS_AT_ONCE + 1
      if row == 1 then cells = cells_from(columns, shot.position) end
      io.write(csv.line({ shot.id, shot.file }):sub(1, -2), cells[row], "\n")
    end
  end,
}
