local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local open = require("moonreel.open")
local tables = require("moonreel.util.tables")

local command = {}

---@param parser any
function command.configure(parser)
  parser:argument("collection")
  parser:flag("--repair", "Forget the damaged files, and compute again what can be.")
end

---@param c moonreel.Collection
---@param damaged string[]
---@return integer status
local function repair(c, damaged)
  local lost = require("moonreel.index.repair")(c, damaged)
  local refused = #c:index().refused
  if #lost.concepts > 0 then
    print("to train again with moonreel learn: " .. table.concat(lost.concepts, ", "))
  end
  if #lost.imports > 0 then print("to import again: " .. table.concat(lost.imports, ", ")) end
  print(refused == 0 and "repaired" or "repaired, but for the files named above")
  return refused == 0 and 0 or 1
end

---@param args table
---@return integer status
function command.run(args)
  local c <close> = open(args.collection)
  local report = c:check()
  if #report.catalogue > 0 then
    local advice = "restore catalogue.sqlite from a copy, or try the sqlite3 command's .recover"
    errors.fail("%s: the catalogue is damaged (%s); %s", c.path, report.catalogue[1], advice)
  end
  if #report.absent > 0 then
    local note =
      "%s no longer at the indexed path, such as %s; index their new folder, or use index --prune"
    log.note(note, format.count(#report.absent, "video"), report.absent[1])
  end
  for _, file in ipairs(report.damaged) do
    print(format.printable(file.path .. ": " .. file.problem))
  end
  if #report.damaged == 0 then
    print(
      ("%s: the catalogue and %s are intact"):format(c.path, format.count(report.files, "file"))
    )
    return 0
  end
  if args.repair then return repair(c, tables.pluck(report.damaged, "name")) end
  print(
    ("Restore these from a copy, or compute them again with: moonreel check %s --repair"):format(
      c.path
    )
  )
  return 1
end

return command
