local errors = require("moonreel.util.errors")

local command = {}

---@param parser any
function command.configure(parser)
  parser:handle_options(false)
  parser:argument("script", "A Lua file. It finds moonreel in the global mr.")
  parser:argument("arguments", "Passed on, in arg and as ..."):args("*")
end

---@param problem any
---@return any
local function with_traceback(problem)
  if errors.is_interrupt(problem) or type(problem) ~= "string" then return problem end
  return (
    debug.traceback(problem, 2):gsub("\n%s*%[C%]: in function 'xpcall'\n[^\n]*cli/run%.lua.*", "")
  )
end

---@param args table
---@param parser any
function command.run(args, parser)
  if args.script == "--help" or args.script == "-h" then return print(parser:get_help()) end
  local script, problem = loadfile(args.script, "t")
  if not script then error(problem, 0) end
  local folder = require("moonreel.util.files").parent(args.script)
  package.path = folder .. "/?.lua;" .. package.path
  rawset(_G, "arg", table.move(args.arguments, 1, #args.arguments, 1, { [0] = args.script }))
  local ran, failure = xpcall(script, with_traceback, table.unpack(args.arguments))
  if not ran then error(failure, 0) end
end

return command
