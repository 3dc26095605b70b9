---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("name")
    parser:argument("file", "NAME.npy; any other name gets LIBSVM's text format.")
    parser
      :option("--ids", "Where to list the shot of each row (default: the file's name + .ids).")
      :argname("FILE")
  end,

  run = function(c, args)
    c:export_feature(args.name, args.file, { ids = args.ids })
  end,
}
