local arguments = require("moonreel.cli.arguments")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("name")
    parser:argument("file", "NAME.npy; any other name is read as LIBSVM's text format.")
    parser
      :option(
        "--ids",
        "The shot of each row, one a line (default: the file's name + .ids, or every shot in order)."
      )
      :argname("FILE")
    parser
      :option("--kernel", "rbf (the default), or chi2 for histograms.")
      :convert(arguments.one_of("kernel", { "rbf", "chi2" }))
  end,

  run = function(c, args)
    local feature = c:import_feature(args.name, args.file, { ids = args.ids, kernel = args.kernel })
    log.note(
      "imported %s for %s",
      tostring(feature),
      format.count(feature:positions():rows(), "shot")
    )
  end,
}
