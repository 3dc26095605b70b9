local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("file", "A table of shot,concept,score or shot,CONCEPT,...; or a .npy file.")
    parser:option("--concepts", "For .npy: the name of each column, one a line."):argname("FILE")
    parser:option("--ids", "For .npy: the shot of each row, one a line."):argname("FILE")
    parser:flag("--raw", "Keep scores outside 0 to 1 as they are.")
  end,

  run = function(c, args)
    local opts = { concepts = args.concepts, ids = args.ids, raw = args.raw }
    local names = c:import_scores(args.file, opts)
    log.note("imported the scores of %s", format.count(#names, "concept"))
  end,
}
