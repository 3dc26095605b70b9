-- NIST's CTM: a word a line, as `recording channel start duration word [confidence]`.
local cues = require("moonreel.text.formats.cues")

---@param text string?
---@return number?
local function seconds(text)
  return text and tonumber((text:gsub(",", ".")))
end

---Markers such as <unk> and <ALT> become empty cues, and every alternative word is kept.
---@type moonreel.TranscriptReader
return function(text, problems)
  local found = {}
  for number, line in ipairs(cues.lines(text)) do
    if line ~= "" and not line:find("^;;") and not line:find("^#") then
      local recording, channel, start, duration, word = line:match("^(%S+)" .. ("%s+(%S+)"):rep(4))
      local said, from, length = (word or ""):gsub("^<.*>$", ""), seconds(start), seconds(duration)
      if said == "" and start == "*" then
        from, length = #found > 0 and found[#found].stop or 0, 0
      end
      local cue = cues.new(from, from and length and from + length, said)
      if cue then
        cue.recording, cue.channel, found[#found + 1] = recording, channel, cue
      else
        problems.lose(number, "expected: recording channel start duration word")
      end
    end
  end
  return found
end
