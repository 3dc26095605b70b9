-- SubRip and WebVTT. Files in the wild mix the two, so one lenient reader takes both.
local cues = require("moonreel.text.formats.cues")
local rolling = require("moonreel.text.formats.rolling")

local TIMING = "^([%d:.,]+)[ \t]*[-\xE2][ \x80\x93\x94-]*>[ \t]*([%d:.,]+)%f[%s\0]"
local VTT_BLOCKS = { WEBVTT = true, NOTE = true, STYLE = true, REGION = true, ["Region:"] = true }

---@param line string
---@return moonreel.Cue?
local function read_timing(line)
  local start, stop = line:match(TIMING)
  return start and cues.new(cues.clock(start), cues.clock(stop), "")
end

---@param lines string[]
---@param at integer
---@return boolean
local function follows_blank(lines, at)
  return (lines[at - 1] or "") == ""
end

---Whether a line that is not a valid timing stands where one belongs and looks like one.
---@param lines string[]
---@param at integer
---@return boolean
local function is_broken_timing(lines, at)
  local line = lines[at]
  if line:find("^%d+:%d+:%d+[.,]%d+%D+%d+:%d") then return true end
  local after_number = at > 1 and lines[at - 1]:find("^%d+$") and follows_blank(lines, at - 1)
  local has_arrow, has_time = line:find("-->", 1, true), line:find("^%d+:%d")
  return (after_number and (has_arrow or has_time) or follows_blank(lines, at) and has_arrow)
      and true
    or false
end

---Whether a line is the number or name of the cue that follows.
---@param lines string[]
---@param at integer
---@param state {vtt: boolean, number: integer}
---@return boolean
local function is_identifier(lines, at, state)
  local timing_at = lines[at + 1] == "" and at + 2 or at + 1
  local timing = lines[timing_at] or ""
  if not (timing:find(TIMING) or timing ~= "" and is_broken_timing(lines, timing_at)) then
    return false
  end
  local number = math.tointeger(lines[at]:match("^%d+$"))
  if number == state.number + 1 or number and follows_blank(lines, at) then
    state.number = number --[[@as integer]]
    return true
  end
  return state.vtt and timing_at == at + 1 and follows_blank(lines, at)
end

---@type moonreel.TranscriptReader
return function(text, problems)
  local lines, found, shown = cues.lines(text), {}, {}
  local state = { vtt = text:find("^%s*WEBVTT") ~= nil, number = 0 }
  local current, in_comment, stray = nil, false, nil
  for at, line in ipairs(lines) do
    local cue = read_timing(line)
    if cue then
      current, in_comment = {}, false
      found[#found + 1], shown[#shown + 1] = cue, current
    elseif line == "" then
      in_comment = false
    elseif state.vtt and follows_blank(lines, at) and VTT_BLOCKS[line:match("^%S+")] then
      in_comment = true
    elseif is_broken_timing(lines, at) then
      problems.lose(at, "expected times such as 00:01:02,500 --> 00:01:04,000")
      current = {}
    elseif not in_comment and not is_identifier(lines, at, state) then
      stray = stray or not current and not state.vtt and at
      table.insert(current or {}, line)
    end
  end
  if stray and #found == 0 then problems.refuse("no line of times, so not SRT or WebVTT") end
  if stray then
    problems.lose(stray --[[@as integer]], "text before the first times")
  end
  rolling.set_texts(found, shown)
  return found, state.vtt and text:sub(1, 200):match("\nLanguage: *(%S+)") or nil
end
