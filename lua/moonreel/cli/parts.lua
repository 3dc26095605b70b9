-- Commands of the form `moonreel export COLLECTION PART ...`: each part is a file in cli/COMMAND/.
local errors = require("moonreel.util.errors")
local open = require("moonreel.open")
local tables = require("moonreel.util.tables")

---What each such file returns.
---@class moonreel.CommandPart
---@field configure? fun(parser: any)
---@field run fun(c: moonreel.Collection, args: table, parser: any): integer?
---@field creates? boolean Makes the collection if there is none.

---@param name string
---@param summaries table<string, string>
---@return moonreel.Command
return function(name, summaries)
  local command = {}

  function command.configure(parser)
    local lines = { "Parts ('moonreel " .. name .. " COLLECTION PART --help' explains one):" }
    for _, part in ipairs(tables.keys(summaries)) do
      lines[#lines + 1] = ("   %-13s%s"):format(part, summaries[part])
    end
    parser:handle_options(false):epilog(table.concat(lines, "\n"))
    parser:argument("collection")
    parser:argument("part"):args("?")
    parser:argument("arguments"):args("*")
  end

  function command.run(args, parser)
    if args.collection == "--help" or args.collection == "-h" or args.part == "--help" then
      return print(parser:get_help())
    end
    if not args.part then
      parser:error("say what to " .. name .. ": " .. table.concat(tables.keys(summaries), ", "))
    end
    if not summaries[args.part] then
      parser:error(errors.describe_unknown("part", args.part, summaries))
    end
    ---@type moonreel.CommandPart
    local part = require(("moonreel.cli.%s.%s"):format(name, args.part))
    local usage = ("%s COLLECTION %s"):format(name, args.part)
    local own = require("moonreel.cli.arguments").parser(usage, summaries[args.part])
    if part.configure then part.configure(own) end
    local parsed = own:parse(args.arguments)
    local c <close> = open(args.collection, { create = part.creates })
    return part.run(c, parsed, own)
  end

  return command
end
