---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("file")
  end,

  run = function(c, args)
    c:export_codebooks(args.file)
  end,
}
