-- Searches a collection's transcripts, through one index for each language.
local Analyser = require("moonreel.text.analyser")
local Index = require("moonreel.text.index")
local errors = require("moonreel.util.errors")
local languages = require("moonreel.text.languages")
local native = require("moonreel.native.text")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local transcripts = require("moonreel.text.transcripts")

local speech = {}

local DERIVED, INDEX_FORMAT, WINDOW = "transcripts", 1, 10

---@param c moonreel.Collection
---@return string
local function key(c)
  return ("%d %s %s"):format(INDEX_FORMAT, c:setting("shots"), c:setting("transcripts"))
end

---@param c moonreel.Collection
---@param language string
---@param chosen table[]
---@return moonreel.TextData
local function build_language(c, language, chosen)
  local snapshot = c:snapshot()
  local builder <close> = native.builder(snapshot.count)
  for _, transcript in ipairs(chosen) do
    local query = "SELECT min(serial) AS first, count(*) AS count FROM shots WHERE video = ?"
    local shots = c.db:row(query, transcript.video) --[[@as table]]
    local first = shots.first and snapshot:position(shots.first)
    if first then
      local starts = snapshot.columns.start:slice(first, first + shots.count - 1)
      builder:add_transcript(first, starts, transcripts.content(c, transcript.id))
    end
  end
  return Index.build(builder, Analyser.settings { language = language }, WINDOW)
end

---@param c moonreel.Collection
---@return table<string, moonreel.TextData>
local function build(c)
  local by_language, built = {}, {}
  for _, transcript in ipairs(transcripts.distinct(c)) do
    by_language[transcript.language] = by_language[transcript.language] or {}
    table.insert(by_language[transcript.language], transcript)
  end
  for language, chosen in pairs(by_language) do
    built[language] = build_language(c, language, chosen)
  end
  return built
end

---Brings the stored indexes up to date. Until a writer does, each reader builds its own.
---@param c moonreel.Collection
function speech.save(c)
  local stored = c.db:value("SELECT key FROM derived WHERE name = ?", DERIVED)
  if c:setting("transcripts") and stored ~= key(c) then
    c:save_derived(DERIVED, key(c), build(c))
  end
end

---@param c moonreel.Collection
---@return table<string, moonreel.TextIndex> By language.
function speech.indexes(c)
  return c.db:reading(c.remember, c, "text indexes", function()
    local indexes = {}
    for language, data in pairs(c:derived(DERIVED, key(c)) or build(c)) do
      indexes[language] = Index.open(data, c:items())
    end
    return indexes
  end)
end

---@param c moonreel.Collection
---@return table<string, moonreel.TextIndex>
local function required_indexes(c)
  local indexes = speech.indexes(c)
  if next(indexes) then return indexes end
  local advice = "put subtitles beside the videos and index again, or run: moonreel import"
  error(("%s has no transcripts; %s %s transcripts FILE..."):format(c.path, advice, c.path), 0)
end

---@param c moonreel.Collection
---@param language? string Default: the one with most shots.
---@return moonreel.TextIndex
function speech.index(c, language)
  local indexes, largest = required_indexes(c), nil
  if language then
    return errors.lookup("transcript language", languages.code(language), indexes)
  end
  for _, code in ipairs(tables.keys(indexes)) do
    if not largest or indexes[code].data.documents > largest.data.documents then
      largest = indexes[code]
    end
  end
  return largest --[[@as moonreel.TextIndex]]
end

---@class moonreel.TranscriptOptions: moonreel.TextSearchOptions
---@field language? string Searches only the transcripts in this language.
---@field texts? table<string, string> The query in other languages.
---@field translate? fun(text: string, language: string): string? Asked for each language that `texts` lacks.

speech.OPTIONS = tables.merge(Index.SEARCH_OPTIONS, {
  language = { "string" },
  texts = { "table", default = {} },
  translate = { "function" },
})

---@param text string
---@param language string
---@param opts table
---@return string
local function query_in(text, language, opts)
  for name, own in pairs(opts.texts) do
    options.value("transcript", "a text", own, { "string" })
    if languages.code(name) == language then return own end
  end
  local translated = opts.translate and opts.translate(text, language) or nil
  return options.value("transcript", "a translation", translated, { "string", default = text })
end

---Scores are summed as they are: normalising would blow up a chance match in another language.
---@param c moonreel.Collection
---@param text string
---@param opts? moonreel.TranscriptOptions
---@return moonreel.Scores
function speech.search(c, text, opts)
  options.value("transcript", "the text", text, { "string", required = true })
  local checked = options.check("transcript", opts, speech.OPTIONS)
  local indexes = checked.language and { speech.index(c, checked.language) } or required_indexes(c)
  local own, queries, has_content = {}, {}, false
  for name in pairs(Index.SEARCH_OPTIONS) do
    own[name] = checked[name]
  end
  for code, index in pairs(indexes) do
    queries[code] = query_in(text, index.data.analysis.language, checked)
    has_content = has_content or index:knows(queries[code])
  end
  -- "van" is a vehicle in English; it must not bring up every Dutch sentence.
  if own.stop_words == "auto" and has_content then own.stop_words = "drop" end
  local total
  for _, code in ipairs(tables.keys(indexes)) do
    local found = indexes[code]:search(queries[code], own)
    total = total and total + found or found
  end
  return total:named("transcript")
end

return speech
