local csv = require("moonreel.util.csv")

---@type moonreel.CommandPart
return {
  run = function(c)
    io.write("shot,file,start,end,first_frame,last_frame\n")
    for shot in c:shots() do
      io.write(csv.line {
        shot.id,
        shot.file,
        shot.start,
        shot.stop,
        shot.first_frame or "",
        shot.last_frame or "",
      })
    end
  end,
}
