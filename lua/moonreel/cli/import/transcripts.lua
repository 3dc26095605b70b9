local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")

local part = {}

---@param parser any
function part.configure(parser)
  parser
    :argument("path", "SRT, WebVTT, ASS, Whisper JSON, CTM or shot,text files, or folders.")
    :args("+")
  parser
    :option("--video", "The video they belong to (default: the one of the same name).")
    :argname("FILE")
  parser:option("--language", "Such as nl (default: from the name or the content)."):argname("CODE")
  parser:option("--encoding", "Such as windows-1252, if it is not Unicode."):argname("NAME")
  parser:option("--format", "An extension to assume, such as srt."):argname("EXTENSION")
  parser
    :option("--offset", "Added to every time; write --offset=-2 to subtract.")
    :argname("SECONDS")
    :convert(tonumber)
end

---@param c moonreel.Collection
---@param args table
---@return integer
function part.run(c, args)
  local report = c:import_transcripts(args.path, {
    video = args.video,
    language = args.language,
    encoding = args.encoding,
    format = args.format,
    offset = args.offset,
  })
  if report.transcripts + #report.refused == 0 then
    errors.fail("found no transcripts in %s", table.concat(args.path, ", "))
  end
  local refused = #report.refused > 0
    and "; " .. format.count(#report.refused, "file") .. " refused"
  log.note("imported %s%s", format.count(report.transcripts, "transcript"), refused or "")
  return refused and 1 or 0
end

return part
