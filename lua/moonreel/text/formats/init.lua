-- Reads a file of subtitles or recognised speech.
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local languages = require("moonreel.text.languages")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")

local formats = {}

---The reader of each extension.
formats.READERS =
  { srt = "srt_vtt", vtt = "srt_vtt", ass = "ass", ssa = "ass", json = "whisper", ctm = "ctm" }

local MAX_BYTES, MOST_WARNINGS = 512 << 20, 5
local OPTIONS = { encoding = { "string" }, format = { "string" } }

---@param path string
---@param encoding string?
---@return string
local function read_text(path, encoding)
  local read, text = errors.try(files.read_text, path, { encoding = encoding, limit = MAX_BYTES })
  if read then return text end
  local advice = ", or import it with its encoding named, such as --encoding windows-1252"
  error(text:find("save the file as UTF-8", 1, true) and text .. advice or text, 0)
end

---@param path string
---@param lost string[]
local function report_lost(path, lost)
  for index = 1, math.min(#lost, MOST_WARNINGS) do
    log.warn("%s; this cue is left out", lost[index])
  end
  if #lost > MOST_WARNINGS then log.warn("%s: %s left out", path, format.count(#lost, "cue")) end
end

---Reads SRT, WebVTT, ASS, SSA, Whisper JSON or CTM, and warns of each cue that it cannot read.
---@param path string
---@param opts? {encoding?: string, format?: string} An iconv name, and an extension to assume.
---@return moonreel.Transcript
function formats.read(path, opts)
  options.expect("read", "the path", path, "path")
  local checked = options.check("read", opts, OPTIONS)
  local extension, lost, problems = checked.format or files.extension(path), {}, {}
  function problems.refuse(problem)
    errors.fail("%s: %s", path, problem)
  end
  function problems.lose(line, problem)
    lost[#lost + 1] = ("%s%s: %s"):format(path, line and ":" .. line or "", problem)
  end
  if not formats.READERS[extension] then
    problems.refuse(errors.describe_unknown("transcript format", extension, formats.READERS))
  end
  local reader = require("moonreel.text.formats." .. formats.READERS[extension])
  local cues, language = reader(read_text(path, checked.encoding), problems)
  if #cues == 0 and #lost > 0 then error(lost[1], 0) end
  if #cues == 0 then log.warn("%s holds no cues", path) end
  report_lost(path, lost)
  return { cues = cues, lost = lost, language = languages.recognise(language) }
end

---Whether a file is JSON but no transcript, such as downloaders leave beside videos.
---@param path string
---@return boolean
function formats.is_other_json(path)
  if files.extension(path) ~= "json" then return false end
  local read, text = errors.try(files.read_text, path, { limit = MAX_BYTES })
  return read and not (text:find('"segments"%s*:') or text:find('"transcription"%s*:'))
end

return formats
