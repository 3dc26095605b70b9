-- Advanced SubStation Alpha, and its forerunner SSA.
local cues = require("moonreel.text.formats.cues")

local USUAL_FORMAT = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"

---@param format string
---@return string[]
local function column_names(format)
  local names = {}
  for name in format:lower():gmatch("%a+") do
    names[#names + 1] = name
  end
  return names
end

---The last column takes the rest of the line, commas included.
---@param line string
---@param names string[]
---@return table<string, string>
local function read_fields(line, names)
  local fields, at = {}, 1
  for index, name in ipairs(names) do
    local comma = index == #names and #line + 1 or line:find(",", at, true)
    if not comma then return {} end
    fields[name], at = cues.one_line(line:sub(at, comma - 1)), comma + 1
  end
  return fields
end

---Braces hold overrides and comments. After the override \p1, text is a drawing until \p0.
---@param text string
---@return string
local function spoken(text)
  local drawing = false
  text = text:gsub("{([^{}]*)}([^{]*)", function(overrides, shown)
    local scale = overrides:match("^.*\\p(%d+)")
    if scale then drawing = tonumber(scale) > 0 end
    return drawing and " " or shown
  end)
  return (text:gsub("\\[Nnh]", " "))
end

---@type moonreel.TranscriptReader
return function(text, problems)
  local found, names, section, has_events = {}, column_names(USUAL_FORMAT), nil, false
  for number, line in ipairs(cues.lines(text)) do
    section = (line:match("^%[([%w +]+)%]$") or section or ""):lower()
    has_events = has_events or section == "events"
    local kind, rest = line:match("^(%a+) *:(.*)")
    kind = kind and kind:lower()
    if kind == "format" and section == "events" then
      names = column_names(rest)
    elseif kind == "dialogue" then
      local fields = read_fields(rest, names)
      local start, stop = cues.clock(fields.start or ""), cues.clock(fields["end"] or "")
      local cue = fields.text and cues.new(start, stop, spoken(fields.text))
      found[#found + 1] = cue
      if not cue then
        problems.lose(number, "expected the Format line's fields, with times like 0:01:02.50")
      end
    end
  end
  if #found == 0 and not has_events then
    problems.refuse("no [Events] section, so not ASS or SSA")
  end
  return found
end
