local arguments = require("moonreel.cli.arguments")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("file", "From 'moonreel export COLLECTION lexicon FILE'.")
    parser:option("--prefix", "Put this before each concept's name."):argname("TEXT")
    parser:flag("--replace", "Replace concepts of the same names.")
    arguments.compute(parser)
  end,

  run = function(c, args)
    local names = c:import_lexicon(args.file, { prefix = args.prefix, replace = args.replace })
    log.note("scored %s for %s", format.count(#c, "shot"), format.count(#names, "concept"))
  end,
}
