-- The moonreel command: finds the subcommand, parses its arguments and reports failure.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")

---What each file cli/NAME.lua returns.
---@class moonreel.Command
---@field configure fun(parser: any) Adds arguments to an argparse parser.
---@field run fun(args: table, parser: any): integer? Returns the exit status, 0 by default.

local COMMANDS = {
  { "index", "Create a collection, or add videos, images or sounds to it" },
  { "learn", "Train a detector for each label and score every shot" },
  { "search", "Rank shots by text, concepts or examples" },
  { "model", "Add pretrained models, for search by free text" },
  { "export", "Write out shots, scores, features and more" },
  { "import", "Bring in transcripts, features and more" },
  { "eval", "Evaluate a run, as trec_eval and sample_eval do" },
  { "fuse", "Combine runs into one" },
  { "serve", "Search interactively in a browser" },
  { "repl", "Explore at a Lua prompt" },
  { "run", "Run a Lua script with moonreel loaded" },
  { "shard", "Run one shard of a job that index or learn planned" },
  { "merge", "Commit the shards of a job" },
  { "info", "Describe a collection and this machine" },
  { "check", "Verify a collection's files" },
}

local FAILURE, WRONG_USAGE, INTERRUPTED = 1, 2, 130

---@return string
local function overview()
  local lines = { "Usage: moonreel COMMAND [ARGUMENTS]", "" }
  for _, command in ipairs(COMMANDS) do
    lines[#lines + 1] = ("  %-8s%s"):format(command[1], command[2])
  end
  return table.concat(lines, "\n") .. "\n\n'moonreel COMMAND --help' explains one command.\n"
end

---@param name string
---@param summary string
---@param arguments string[]
---@return integer?
local function run(name, summary, arguments)
  ---@type moonreel.Command
  local command = require("moonreel.cli." .. name)
  local parser = require("moonreel.cli.arguments").parser(name, summary)
  command.configure(parser)
  rawset(_G, "mr", require("moonreel")) -- for every Lua file that a command runs
  local status = command.run(parser:parse(arguments), parser)
  local flushed, problem = io.stdout:flush()
  if not flushed then errors.fail("standard output: %s", problem) end
  return status
end

---@param arguments string[]
---@return integer status
return function(arguments)
  local name, summaries = arguments[1], {}
  for _, command in ipairs(COMMANDS) do
    summaries[command[1]] = command[2]
  end
  if name == "--help" or name == "-h" or name == "help" then
    io.stdout:write(overview())
    return 0
  elseif name == "--version" then
    print("moonreel " .. require("moonreel.version"))
    return 0
  elseif not summaries[name] then
    local problem = name and errors.describe_unknown("command", name, summaries)
    io.stderr:write(problem and "moonreel: " .. format.printable(problem) .. "\n" or overview())
    return WRONG_USAGE
  end

  local rest = table.move(arguments, 2, #arguments, 1, {})
  local explain = os.getenv("MOONREEL_TRACEBACK") and debug.traceback or tostring
  local status = 0
  local finished, problem = pcall(base.interruptible, function()
    local ran, result = xpcall(run, explain, name, summaries[name], rest)
    if not ran then error(result, 0) end
    status = result or 0
  end)
  if finished then return status end
  io.stderr:write("moonreel: ", (tostring(problem):gsub("[^\n\t]+", format.printable)), "\n")
  return errors.is_interrupt(problem) and INTERRUPTED or FAILURE
end
