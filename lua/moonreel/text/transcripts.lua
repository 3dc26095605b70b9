-- The transcripts in a collection's catalogue.
local base = require("moonreel.native.base")
local format = require("moonreel.util.format")
local languages = require("moonreel.text.languages")
local log = require("moonreel.util.log")
local tables = require("moonreel.util.tables")

local transcripts = {}

---@class moonreel.NewTranscript
---@field video {number: integer, path: string, duration: number}
---@field name string Its file or stream; it replaces the video's transcript of that name.
---@field origin "sidecar"|"embedded"|"import"
---@field signature string Changes when its source does.
---@field language? string Guessed if it is not given.
---@field cues moonreel.Cue[]
---@field offset? number Seconds to add to every time.

---Word times are kept where there are any, and a channel's words stay together for phrases.
---@param cues moonreel.Cue[]
---@return moonreel.Cue[]
local function finest(cues)
  local by_channel, all = {}, {}
  for _, cue in ipairs(cues) do
    local channel = cue.channel or ""
    by_channel[channel] = tables.extend(by_channel[channel] or {}, cue.words or { cue })
  end
  for _, channel in ipairs(tables.keys(by_channel)) do
    tables.extend(all, by_channel[channel])
  end
  return tables.filter(all, function(cue)
    return cue.text ~= ""
  end)
end

local GRACE_SECONDS = 10

---@param new moonreel.NewTranscript
---@param late integer
local function warn_if_late(new, late)
  if late == 0 then return end
  local problem = "%s: %s after the end of %s (%s), and will count for its last shot"
  local count = format.count(late, "cue") .. (late == 1 and " starts" or " start")
  log.warn(problem, new.name, count, new.video.path, format.time(new.video.duration))
end

---@param c moonreel.Collection
local function mark_changed(c)
  c.db:run("INSERT OR REPLACE INTO settings VALUES ('transcripts', lower(hex(randomblob(8))))")
end

---To be called within `c:change`.
---@param c moonreel.Collection
---@param new moonreel.NewTranscript
function transcripts.store(c, new)
  local cues, times, late, offset = finest(new.cues), {}, 0, new.offset or 0
  for index, cue in ipairs(cues) do
    times[index] = string.pack("<dd", cue.start + offset, cue.stop + offset)
    local ends = new.video.duration > 0 and new.video.duration + GRACE_SECONDS or math.huge
    if cue.start + offset > ends then late = late + 1 end
  end
  warn_if_late(new, late)
  local lines = table.concat(tables.pluck(cues, "text"), "\n")
  c.db:run(
    [[INSERT OR REPLACE INTO transcripts
      (video, name, origin, signature, language, stated, wording, cues, times, lines)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS BLOB), ?)]],
    new.video.number,
    new.name,
    new.origin,
    new.signature,
    new.language or languages.guess(lines),
    new.language ~= nil,
    base.digest((lines:gsub("%s+", ""))),
    #cues,
    table.concat(times),
    lines
  )
  mark_changed(c)
end

---To be called within `c:change`.
---@param c moonreel.Collection
---@param id integer
function transcripts.remove(c, id)
  c.db:run("DELETE FROM transcripts WHERE id = ?", id)
  mark_changed(c)
end

---@class moonreel.StoredTranscript
---@field id integer
---@field video integer
---@field name string
---@field origin "sidecar"|"embedded"|"import"
---@field signature string
---@field language string
---@field cues integer Cues with text, or words where each is timed.

local COLUMNS = "id, video, name, origin, signature, language, cues"

---@param c moonreel.Collection
---@return moonreel.StoredTranscript[]
function transcripts.list(c)
  return c.db:rows("SELECT " .. COLUMNS .. " FROM transcripts ORDER BY video, name")
end

---The transcripts that are searched. Recognisers write one text in several formats, of which the
---most finely timed counts, in the language that any of them states.
---@param c moonreel.Collection
---@param video? integer
---@return {id: integer, video: integer, language: string}[]
function transcripts.distinct(c, video)
  return c.db:rows(
    [[
    SELECT DISTINCT video,
      first_value(id) OVER (copies ORDER BY cues DESC, name) AS id,
      first_value(language) OVER (copies ORDER BY stated DESC, name) AS language
    FROM transcripts WHERE cues > 0 AND video BETWEEN ? AND ?
    WINDOW copies AS (PARTITION BY video, wording) ORDER BY video, id]],
    video or 0,
    video or math.maxinteger
  )
end

---@param c moonreel.Collection
---@param id integer
---@return string lines A cue a line.
---@return moonreel.Matrix times The start and stop of each.
function transcripts.content(c, id)
  local row = c.db:row("SELECT cues, times, lines FROM transcripts WHERE id = ?", id)
  ---@cast row table
  return row.lines, base.from_bytes(row.times, "f64", row.cues, 2)
end

---@param c moonreel.Collection
---@param which string|integer
---@param language? string
---@return string
function transcripts.said(c, which, language)
  local shot, wanted, texts = c:shot(which), language and languages.code(language), {}
  for _, transcript in ipairs(transcripts.distinct(c, shot.video)) do
    local lines, times = transcripts.content(c, transcript.id)
    local heard, cue, clock = {}, 0, times:values()
    for line in lines:gmatch("[^\n]+") do
      cue = cue + 1
      local start, stop = clock[2 * cue - 1], clock[2 * cue]
      local overlaps = start < shot.stop and (stop > shot.start or start >= shot.start)
      heard[#heard + 1] = (overlaps or shot.kind == "image") and line or nil
    end
    local kept = #heard > 0 and transcript.language == (wanted or transcript.language)
    texts[#texts + 1] = kept and table.concat(heard, " ") or nil
  end
  return table.concat(texts, "\n")
end

return transcripts
