---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("file")
    parser:option("--concept", "Only this concept; may be repeated."):argname("NAME"):count("*")
  end,

  run = function(c, args)
    c:export_lexicon(args.file, { concepts = args.concept[1] and args.concept })
  end,
}
