local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

---@type moonreel.CommandPart
return {
  creates = true,

  configure = function(parser)
    parser
      :argument("reference", "Frame ranges, V3C's TSV, MPEG-7 or PySceneDetect's CSV; or folders.")
      :args("+")
    parser:option("--videos", "Where the videos are."):argname("FOLDER"):count("*")
    parser:option("--key-frames", "Where the supplied key frames are."):argname("FOLDER"):count("*")
    parser:option("--fps", "Frames a second, if nothing else gives times."):convert(tonumber)
  end,

  run = function(c, args)
    local report = c:import_shots(args.reference, {
      videos = args.videos[1] and args.videos,
      key_frames = args.key_frames[1] and args.key_frames,
      fps = args.fps,
    })
    log.note(
      "imported %s of %s%s",
      format.count(report.shots, "shot"),
      format.count(report.videos, "video"),
      report.known > 0 and "; " .. format.count(report.known, "video") .. " already imported" or ""
    )
    if args.videos[1] or args.key_frames[1] then
      log.note("compute their features with: moonreel index %s", c.path)
    end
    return report.without_file > 0 and 1 or 0
  end,
}
