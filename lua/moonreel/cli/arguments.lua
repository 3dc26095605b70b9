-- Options that several commands share.
local argparse = require("argparse")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")

local arguments = {}

local WRONG_USAGE = 2

---An argparse parser whose errors exit with status 2.
---@param name string
---@param summary string
---@return any
function arguments.parser(name, summary)
  local parser = argparse("moonreel " .. name, summary .. "."):help_max_width(100)
  function parser.error(_, message)
    io.stderr:write(
      parser:get_usage(),
      "\n\nmoonreel: ",
      format.printable((message:gsub("\nDid you", "; did you"))),
      "\n"
    )
    os.exit(WRONG_USAGE, true)
  end
  return parser
end

---An argparse converter for whole numbers.
---@param least integer
---@param most? integer
---@return fun(text: string): integer?, string?
function arguments.integer(least, most)
  most = most or math.maxinteger
  return function(text)
    local number = math.tointeger(tonumber(text))
    if number and number >= least and number <= most then return number end
    local range = most < math.maxinteger and " to " .. most or ""
    return nil, ("'%s' is not a whole number from %d%s"):format(text, least, range)
  end
end

---An argparse converter that accepts these names and suggests the nearest.
---@param what string
---@param names string[]
---@return fun(text: string): string?, string?
function arguments.one_of(what, names)
  return function(text)
    for _, name in ipairs(names) do
      if name == text then return text end
    end
    return nil, errors.describe_unknown(what, text, names)
  end
end

---Adds the options that say where heavy work runs; they take effect as they are parsed.
---@param parser any
function arguments.compute(parser)
  parser
    :option("-j --jobs", "Threads to use (default: one for each core).")
    :argname("N")
    :convert(arguments.integer(1, 1024))
    :action(function(_, _, count)
      base.threads(count)
    end)
  parser
    :option("--device", "auto (the default: a CUDA card if one works), cpu or cuda.")
    :convert(arguments.one_of("device", { "auto", "cpu", "cuda" }))
    :action(function(args, _, choice)
      args.device = choice
      require("moonreel.device").use(choice)
    end)
end

return arguments
