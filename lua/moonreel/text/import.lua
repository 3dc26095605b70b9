-- Brings transcript files into a collection.
local base = require("moonreel.native.base")
local csv = require("moonreel.util.csv")
local cues = require("moonreel.text.formats.cues")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local formats = require("moonreel.text.formats")
local languages = require("moonreel.text.languages")
local log = require("moonreel.util.log")
local names = require("moonreel.text.names")
local options = require("moonreel.util.options")
local speech = require("moonreel.text.speech")
local tables = require("moonreel.util.tables")
local transcripts = require("moonreel.text.transcripts")

---@class moonreel.ImportTranscriptOptions
---@field video? string The video's file, or the end of its path. Default: by the transcript's name.
---@field language? string Default: from the file's name, what it states, or its words.
---@field encoding? string An iconv name, for files that are not Unicode.
---@field format? string An extension to assume.
---@field offset? number Seconds to add to every time.

---@class moonreel.ImportReport
---@field transcripts integer
---@field refused {path: string, problem: string}[]

local OPTIONS = {
  video = { "string" },
  language = { "string" },
  encoding = { "string" },
  format = { "string" },
  offset = { "number", min = -1e8, max = 1e8 },
}
local TABLES = { csv = true, tsv = true }

---The number of final path components that two folders share.
---@param a string
---@param b string
---@return integer
local function shared_folders(a, b)
  local count = 0
  while files.name(a) ~= "" and files.name(a) ~= "." and files.name(a) == files.name(b) do
    a, b, count = files.parent(a), files.parent(b), count + 1
  end
  return count
end

---Of videos with the same name, the one whose folders are most like those of `path`.
---@param videos moonreel.Video[]
---@param path string
---@param what string
---@return moonreel.Video
local function single(videos, path, what)
  local best, most = {}, -1
  for _, video in ipairs(videos) do
    local likeness = 2 * shared_folders(files.parent(video.path), files.parent(path))
      + (video.kind == "image" and 0 or 1)
    if likeness > most then
      best, most = {}, likeness
    end
    best[#best + 1] = likeness == most and video or nil
  end
  if #best == 0 then errors.fail("%s matches no indexed video; name one with --video", what) end
  if #best > 1 then
    errors.fail("%s matches both %s and %s; choose with --video", what, best[1].path, best[2].path)
  end
  return best[1]
end

---@class moonreel.Importer
---@field c moonreel.Collection
---@field opts moonreel.ImportTranscriptOptions
---@field by_stem table<string, moonreel.Video[]>
---@field by_number table<integer, moonreel.Video>
---@field video? moonreel.Video

---@alias moonreel.CuesByVideo table<integer, moonreel.Cue[]>

---Each row becomes a cue that lasts as long as its shot.
---@param importer moonreel.Importer
---@param path string
---@return moonreel.CuesByVideo
local function read_table(importer, path)
  local opts = { encoding = importer.opts.encoding, aliases = { shot_id = "shot", id = "shot" } }
  local by_video = {}
  for line, row in csv.open(path, { { "shot", "text" } }, opts).rows do
    local shot = importer.c.db:row("SELECT video, start, stop FROM shots WHERE id = ?", row.shot)
    if not shot then
      errors.fail("%s:%d: %s has no shot '%s'", path, line, importer.c.path, row.shot or "")
    end
    ---@cast shot table
    by_video[shot.video] = by_video[shot.video] or {}
    table.insert(by_video[shot.video], cues.new(shot.start, shot.stop, row.text or ""))
  end
  return by_video
end

---A CTM file may cover many recordings; any other file covers one video.
---@param importer moonreel.Importer
---@param path string
---@param all moonreel.Cue[]
---@return moonreel.CuesByVideo
local function assign(importer, path, all)
  local by_recording, by_video = {}, {}
  for _, cue in ipairs(all) do
    by_recording[cue.recording or ""] = by_recording[cue.recording or ""] or {}
    table.insert(by_recording[cue.recording or ""], cue)
  end
  local recordings = #all > 0 and tables.keys(by_recording) or { "" }
  if importer.video and #recordings > 1 then
    errors.fail("it holds %d recordings, so --video does not apply", #recordings)
  end
  for _, recording in ipairs(recordings) do
    local videos, video = importer.by_stem[files.name(recording):lower()], importer.video
    if not video and (videos or #recordings > 1) then
      video = single(videos or {}, recording, ("the recording '%s'"):format(recording))
    end
    video = video or single(names.match(path, importer.by_stem), path, "its name")
    by_video[video.number] =
      tables.extend(by_video[video.number] or {}, by_recording[recording] or {})
  end
  return by_video
end

---@param importer moonreel.Importer
---@param path string Absolute.
---@return integer stored
local function import_file(importer, path)
  local opts, language = importer.opts, select(2, names.match(path, importer.by_stem))
  local by_video
  if TABLES[opts.format or files.extension(path)] then
    by_video = read_table(importer, path)
  else
    local read = formats.read(path, { encoding = opts.encoding, format = opts.format })
    by_video, language = assign(importer, path, read.cues), language or read.language
  end
  local numbers, signature = tables.keys(by_video), base.digest_file(path)
  for _, number in ipairs(numbers) do
    transcripts.store(importer.c, {
      video = importer.by_number[number],
      name = path,
      origin = "import",
      signature = signature,
      language = opts.language or language,
      cues = by_video[number],
      offset = opts.offset,
    })
  end
  return #numbers
end

---A folder gives the transcript files in it and below it, but not its tables, which may be labels.
---@param paths string[]
---@param refuse fun(path: string, problem: string)
---@return string[]
local function list_files(paths, refuse)
  local found = tables.filter(require("moonreel.collection.walk")(paths, refuse), function(file)
    return file.named
      or formats.READERS[files.extension(file.path)] and not formats.is_other_json(file.path)
  end)
  return tables.pluck(found, "path")
end

---@param c moonreel.Collection
---@param opts moonreel.ImportTranscriptOptions
---@return moonreel.Importer
local function new_importer(c, opts)
  local videos = c:videos()
  local importer = { c = c, opts = opts, by_stem = names.by_stem(videos), by_number = {} }
  for _, video in ipairs(videos) do
    importer.by_number[video.number] = video
  end
  if opts.video then
    local named = importer.by_stem[files.name(opts.video):lower()] or {}
    local path = base.realpath(opts.video) or opts.video --[[@as string]]
    importer.video = single(named, path, "'" .. opts.video .. "'")
  end
  return importer
end

---@param c moonreel.Collection
---@param paths string|string[]
---@param opts? moonreel.ImportTranscriptOptions
---@return moonreel.ImportReport
return function(c, paths, opts)
  options.expect("import_transcripts", "the paths", paths, "path|path[]")
  local checked = options.check("import_transcripts", opts, OPTIONS)
  checked.language = checked.language and languages.code(checked.language)
  local report = { transcripts = 0, refused = {} }
  local function refuse(path, problem)
    problem = problem:sub(1, #path + 1) == path .. ":" and problem or path .. ": " .. problem
    table.insert(report.refused, { path = path, problem = problem })
    log.warn("%s", problem)
  end
  c:change(function()
    local importer = new_importer(c, checked)
    local listed =
      list_files(type(paths) == "string" and { paths } or paths --[[@as string[] ]], refuse)
    local progress <close> = log.progress("importing", "file")
    for index, path in ipairs(listed) do
      local imported, result = errors.try(c.db.transaction, c.db, import_file, importer, path)
      if not imported then refuse(path, result) end
      report.transcripts = report.transcripts + (imported and result or 0)
      progress:update(index / #listed, index)
    end
  end)
  speech.save(c)
  return report
end
