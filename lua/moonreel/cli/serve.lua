-- moonreel serve: interactive search in a browser.
local arguments = require("moonreel.cli.arguments")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local log = require("moonreel.util.log")

local command = {}

function command.configure(parser)
  parser:argument("collection", "The collection's folder.")
  parser:option("--session", "The session to start or resume.", "default"):argname("NAME")
  parser
    :option(
      "--strategy",
      "Offer a Lua file that returns a strategy, or a trained one, as a choice."
    )
    :argname("FILE")
    :count("*")
  parser
    :option("--port", "The port on 127.0.0.1 (default: any that is free).")
    :argname("N")
    :convert(arguments.integer(0, 65535))
  parser:flag("--no-open", "Only print the address; do not start a browser.")
  arguments.compute(parser)
end

---Each is named after its file.
---@param paths string[]
---@return table<string, function>
local function load_strategies(paths)
  local strategies = {}
  for _, path in ipairs(paths) do
    local name = files.name(path):gsub("%.[^.]*$", "")
    if strategies[name] then errors.fail("two strategies are named '%s'; rename one file", name) end
    strategies[name] = require("moonreel.search.trained").find(path)
    if require("moonreel.fusion.training").is_trainable(strategies[name]) then
      errors.fail("%s has to be trained first: see --train in 'moonreel search --help'", path)
    end
  end
  return strategies
end

---Ctrl-C is how a server ends, so it is no failure.
function command.run(args)
  local c <close> = require("moonreel.open")(args.collection)
  local s = c:session { name = args.session, strategies = load_strategies(args.strategy) }
  local settings = { port = args.port, wait = false }
  if args.no_open then settings.open = false end
  local server <close> = s:browse(settings)
  log.note("Open this address in a browser. Every action is saved; Ctrl-C stops.")
  io.stdout:write(server.url, "\n")
  io.stdout:flush()
  local _, problem = pcall(server.wait, server)
  if not errors.is_interrupt(problem) then error(problem, 0) end
end

return command
