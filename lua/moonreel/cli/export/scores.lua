local base = require("moonreel.native.base")
local csv = require("moonreel.util.csv")
local tables = require("moonreel.util.tables")

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:option("--concept", "Only this concept; may be repeated."):argname("NAME"):count("*")
  end,

  run = function(c, args)
    local names = args.concept[1] and args.concept or tables.pluck(c:concepts(), "name")
    if #names == 0 then c:concept("") end -- raises, saying how to get concepts
    local columns = tables.map(names, function(name)
      return c:concept(name):column():astype("f32")
    end)
    local scores = base.beside(columns)
    local cells = (",%.9g"):rep(#names) .. "\n" -- nine digits restore a stored float exactly
    io.write(csv.line(tables.extend({ "shot", "file" }, names)))
    for shot in c:shots() do
      local values = cells:format(table.unpack(scores:row(shot.position))):gsub("%-?nan", "")
      io.write(csv.line({ shot.id, shot.file }):sub(1, -2), values)
    end
  end,
}
