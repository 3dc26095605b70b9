-- Runs a moonreel command in a process of its own, and prints its time and peak memory.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local tables = require("moonreel.util.tables")

local CHILD = [[
local usage = assert(io.open(arg[1], "w"))
local status = require("moonreel.cli")(table.move(arg, 2, #arg, 1, {}))
usage:write(os.clock(), " ", require("moonreel.native.base").peak_memory()):close()
os.exit(status)
]]

return function(...)
  local folder = files.temporary_folder()
  files.write(folder .. "/child.lua", CHILD)
  local words =
    tables.map({ "lua5.4", folder .. "/child.lua", folder .. "/usage", ... }, format.shell)
  local started = base.clock()
  local ran =
    os.execute(("%s >/dev/null 2>%s/errors"):format(table.concat(words, " "), format.shell(folder)))
  local seconds = base.clock() - started
  assert(ran, files.read_text(folder .. "/errors"))
  local cpu, bytes = files.read_text(folder .. "/usage"):match("(%S+) (%S+)")
  files.remove(folder)
  local command = table.concat(tables.map({ ... }, files.name), " "):gsub(" c%.reel", "")
  print(("%-58s %8.2f s %8.2f s CPU %7.0f MB"):format(command, seconds, cpu, bytes / 1e6))
  io.stdout:flush()
end
