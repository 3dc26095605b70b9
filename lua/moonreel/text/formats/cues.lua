-- What the transcript readers share: times, markup and lines.
local cues = {}

---One subtitle, segment or word.
---@class moonreel.Cue
---@field start number Seconds.
---@field stop number
---@field text string Without markup, on one line; it may be empty.
---@field words? moonreel.Cue[] Where the file times each word.
---@field recording? string In CTM files.
---@field channel? string In CTM files.

---@class moonreel.Transcript
---@field cues moonreel.Cue[]
---@field lost string[] A message for each cue that could not be read.
---@field language? string The code of the language that the file states.

---A reader calls `lose` for each cue that it cannot read, and `refuse` if the file is of another kind.
---@class moonreel.ReadProblems
---@field lose fun(line: integer?, problem: string)
---@field refuse fun(problem: string)

---@alias moonreel.TranscriptReader fun(text: string, problems: moonreel.ReadProblems): moonreel.Cue[], string?

---The lines of a text, trimmed.
---@param text string
---@return string[]
function cues.lines(text)
  local lines = {}
  for line in text:gsub("\u{A0}", " "):gmatch("[^\n]*") do
    lines[#lines + 1] = line:match("^%s*(.*)"):match("^.*%S") or ""
  end
  return lines
end

---Seconds, from "1:02:03.5", "02:03,500", "01:02:03" or "01:02:03:500".
---@param text string
---@return number?
function cues.clock(text)
  local whole, fraction = text:match("^([%d:]+)[.,](%d+)$")
  if not whole then
    whole, fraction = text:match("^(%d+:%d+:%d+):(%d%d%d)$")
  end
  local hours, minutes, seconds = (whole or text):match("^(%d%d?%d?):(%d%d?):(%d%d?)$")
  if not hours then
    minutes, seconds = (whole or text):match("^(%d%d?%d?):(%d%d?)$")
  end
  if not seconds then return nil end
  return 3600 * (tonumber(hours) or 0) + 60 * minutes + tonumber(seconds .. "." .. (fraction or 0))
end

local LONGEST_SECONDS = 1e8

---A cue, or nil unless both times are numbers. A cue that ends before it starts gets no length.
---@param start any
---@param stop any
---@param text string
---@return moonreel.Cue?
function cues.new(start, stop, text)
  if not (math.type(start) and math.type(stop)) then return nil end
  if not (math.abs(start) < LONGEST_SECONDS and math.abs(stop) < LONGEST_SECONDS) then
    return nil
  end
  return { start = start, stop = math.max(start, stop), text = cues.one_line(text) }
end

---@param text string
---@return string
function cues.one_line(text)
  return (text:gsub("[%c ]+", " "):gsub("^ ", ""):gsub(" $", ""))
end

local ENTITIES =
  { amp = "&", lt = "<", gt = ">", quot = '"', apos = "'", nbsp = " ", lrm = "", rlm = "" }

---@param name string
---@return string?
local function entity(name)
  local code = tonumber(name:match("^#(%d+)$") or name:match("^#([xX]%x+)$") and "0" .. name:sub(2))
  if not code then return ENTITIES[name] end
  local valid = code > 0 and code <= 0x10FFFF and (code < 0xD800 or code > 0xDFFF)
  return valid and utf8.char(code --[[@as integer]]) or " "
end

---Removes HTML-like tags, word times and ASS overrides, and decodes entities.
---@param text string
---@return string
function cues.without_markup(text)
  text = text:gsub("<[Bb][Rr] ?/?>", " "):gsub("<rt>[^<]*", ""):gsub("</?%a[^<>]*>", "")
  text = text:gsub("<%d[%d:.]*>", ""):gsub("{\\[^{}]*}", ""):gsub("\\[Nh]", " ")
  return cues.one_line((text:gsub("&(#?%w+);", entity)))
end

return cues
