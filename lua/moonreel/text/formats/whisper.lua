-- The JSON of OpenAI's Whisper, whisper-timestamped and WhisperX (`segments`, in seconds), and of
-- whisper.cpp (`transcription`, in milliseconds).
local cues = require("moonreel.text.formats.cues")
local errors = require("moonreel.util.errors")
local json = require("dkjson")

---@param entry any
---@return moonreel.Cue?
local function read_entry(entry)
  if type(entry) ~= "table" then return nil end
  local text, offsets = entry.text or entry.word, entry.offsets
  if type(text) ~= "string" or not utf8.len(text) then return nil end
  if type(offsets) == "table" and math.type(offsets.from) and math.type(offsets.to) then
    return cues.new(offsets.from / 1000, offsets.to / 1000, text)
  end
  return cues.new(entry.start, entry["end"], text)
end

---Nil unless every word has its times: WhisperX leaves numerals without.
---@param entries any
---@return moonreel.Cue[]?
local function read_words(entries)
  if type(entries) ~= "table" or #entries == 0 then return nil end
  local words = {}
  for index = 1, #entries do
    words[index] = read_entry(entries[index])
    if not words[index] then return nil end
  end
  return words
end

---@type moonreel.TranscriptReader
return function(text, problems)
  local decoded, root, _, problem = errors.try(json.decode, text, 1, json.null)
  if not decoded or problem then
    problems.refuse("not JSON: " .. (problem or "nested too deeply"))
  end
  root = type(root) == "table" and root or {}
  local segments = root.segments or root.transcription
  if type(segments) ~= "table" then
    problems.refuse("no list of 'segments', so not Whisper's JSON")
  end
  local found = {}
  for index, segment in ipairs(segments) do
    local cue = read_entry(segment)
    if cue then
      cue.words, found[#found + 1] = read_words(segment.words), cue
    else
      problems.lose(nil, ("segment %d needs 'start', 'end' and 'text'"):format(index))
    end
  end
  return found, root.language or type(root.result) == "table" and root.result.language or nil
end
