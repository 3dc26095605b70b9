-- The last step of indexing: subtitles beside the videos and inside them. Each is tracked by its
-- own checksum, so one that is added, edited or deleted later is noticed.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local cues = require("moonreel.text.formats.cues")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local formats = require("moonreel.text.formats")
local languages = require("moonreel.text.languages")
local log = require("moonreel.util.log")
local names = require("moonreel.text.names")
local rolling = require("moonreel.text.formats.rolling")
local tables = require("moonreel.util.tables")
local transcripts = require("moonreel.text.transcripts")

---A transcript that a video should have.
---@class moonreel.TranscriptSource
---@field video table
---@field name string
---@field language? string
---@field stream? integer Of an embedded one.

---@param folder string
---@param videos moonreel.Video[] Those in it.
---@param sources moonreel.TranscriptSource[]
---@return boolean listed
local function find_sidecars(folder, videos, sources)
  local listed, entries = errors.try(files.list, folder)
  local by_stem = names.by_stem(videos)
  for _, entry in ipairs(listed and entries or {}) do
    local path = (folder == "/" and "" or folder) .. "/" .. entry
    if formats.READERS[files.extension(entry)] and files.kind(path) == "file" then
      local matched, language = names.match(entry, by_stem)
      local with_sound = tables.filter(matched, function(video)
        return video.kind ~= "image" -- talk.jpg is the poster of talk.mp4
      end)
      for _, video in ipairs(with_sound) do
        sources[#sources + 1] = { video = video, name = path, language = language }
      end
    end
  end
  return listed
end

---@param videos table[]
---@return moonreel.TranscriptSource[] sources
---@return table<integer, table> searched The videos whose folders could be listed, by number.
local function find_sources(videos)
  local sources, by_folder, searched = {}, {}, {}
  for _, video in ipairs(videos) do
    local folder = files.parent(video.path)
    by_folder[folder] = by_folder[folder] or {}
    table.insert(by_folder[folder], video)
    for _, stream in ipairs(video.subtitles and bundle.unpack(video.subtitles) or {}) do
      local name, language = "stream " .. stream.index, languages.recognise(stream.language)
      table.insert(
        sources,
        { video = video, name = name, language = language, stream = stream.index }
      )
    end
  end
  for _, folder in ipairs(tables.keys(by_folder)) do
    for _, video in
      ipairs(find_sidecars(folder, by_folder[folder], sources) and by_folder[folder] or {})
    do
      searched[video.number] = video
    end
  end
  return sources, searched
end

---A stream that holds no text, such as DVD pictures, is reported once and stored as empty.
---@param source moonreel.TranscriptSource
---@return moonreel.Cue[]
local function read_embedded(source)
  local path = source.video.path
  local read, found = errors.try(require("moonreel.media").subtitles, path, source.stream)
  if not read then log.warn("%s; its subtitle %s is left out", found, source.name) end
  found = read and found or {}
  rolling.set_texts(
    found,
    tables.map(found, function(cue)
      return cues.lines(cue.text)
    end)
  )
  return found
end

---@param source moonreel.TranscriptSource
---@param stored? moonreel.StoredTranscript
---@return moonreel.NewTranscript?
local function read_if_changed(source, stored)
  local new = { video = source.video, name = source.name, language = source.language }
  new.origin = source.stream and "embedded" or "sidecar"
  new.signature = source.stream and source.video.digest or base.digest_file(source.name)
  if stored and stored.signature == new.signature then return nil end
  if source.stream then
    new.cues = files.kind(source.video.path) and read_embedded(source)
  elseif not formats.is_other_json(source.name) then
    local read = formats.read(source.name)
    new.cues, new.language = read.cues, new.language or read.language
  end
  return new.cues and new or nil
end

local STORED_AT_ONCE = 100

---@param c moonreel.Collection
---@param pending moonreel.NewTranscript[]
---@return integer stored
local function store_all(c, pending)
  if #pending == 0 then return 0 end
  c:change(function()
    for _, new in ipairs(pending) do
      transcripts.store(c, new)
    end
  end)
  return #pending
end

---A sidecar is gone only if its video is still there; otherwise the disk may just be away.
---@param c moonreel.Collection
---@param unclaimed table<string, moonreel.StoredTranscript>
---@param searched table<integer, table>
local function remove_deleted(c, unclaimed, searched)
  local gone = {}
  for _, stored in pairs(unclaimed) do
    local video = stored.origin == "sidecar" and searched[stored.video]
    gone[#gone + 1] = video and files.kind(video.path) and stored.id or nil
  end
  if #gone == 0 then return end
  c:change(function()
    for _, id in ipairs(gone) do
      transcripts.remove(c, id)
    end
  end)
  log.note("removed %s whose file is gone", format.count(#gone, "transcript"))
end

---@param c moonreel.Collection
---@param refuse fun(path: string, problem: string) Called for each sidecar that cannot be read.
return function(c, refuse)
  local sources, searched = find_sources(tables.filter(c:videos(), function(video)
    return video.detached == 0
  end))
  local unclaimed, pending, count = {}, {}, 0
  for _, stored in ipairs(transcripts.list(c)) do
    unclaimed[stored.video .. " " .. stored.name] = stored
  end
  local progress <close> = log.progress("transcripts", "file")
  for index, source in ipairs(sources) do
    local key = source.video.number .. " " .. source.name
    local read, new = errors.try(read_if_changed, source, unclaimed[key])
    if not read then refuse(source.name, new) end
    unclaimed[key], pending[#pending + 1] = nil, read and new or nil
    if #pending == STORED_AT_ONCE or index == #sources then
      count, pending = count + store_all(c, pending), {}
    end
    progress:update(index / #sources, index)
  end
  if count > 0 then log.note("read %s", format.count(count, "transcript")) end
  remove_deleted(c, unclaimed, searched)
  if c:setting("transcripts") then require("moonreel.text.speech").save(c) end
end
