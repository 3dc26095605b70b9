-- moonreel repl: a Lua prompt with the API loaded.
local arguments = require("moonreel.cli.arguments")
local editor = require("moonreel.repl.editor")
local repl = require("moonreel.repl")

local command = {}

function command.configure(parser)
  parser:argument("collection", "Opened as the variable c."):args("?")
  arguments.compute(parser)
end

---A typing error at the prompt is no failure of the command, but one in piped input is.
function command.run(args)
  local _, failures = repl { collection = args.collection }
  return failures > 0 and not editor.is_interactive() and 1 or 0
end

return command
