-- Phase 1 of indexing: numbers new files, in sorted order and before any work, so that neither the
-- order of jobs nor a refused file shifts an id.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local tables = require("moonreel.util.tables")
local walk = require("moonreel.collection.walk")

local manifest = {}

local PROBED_AT_ONCE = 256

---Whether a file still holds what was indexed. Its time alone may differ, as after a copy.
---@param video table A row of `videos`.
---@param file {path: string, bytes: integer, modified: integer}
---@return boolean
function manifest.is_same(video, file)
  if video.bytes ~= file.bytes then return false end
  if video.path == file.path and video.modified == file.modified then return true end
  if not video.digest then return files.name(video.path) == files.name(file.path) end -- never read
  return select(2, errors.try(base.digest_file, file.path)) == video.digest
end

---Finds the indexed video that a file is: at the same path, or moved there from one now empty.
---@param c moonreel.Collection
---@param file moonreel.FoundFile
---@param taken table<integer, boolean>
---@return table?
local function find_indexed(c, file, taken)
  local indexed = "SELECT * FROM videos WHERE state = 'indexed' AND "
  local here = c.db:row(indexed .. "path = ?", file.path)
  if here then return manifest.is_same(here, file) and here or nil end
  local moved
  for _, video in ipairs(c.db:rows(indexed .. "bytes = ? ORDER BY number", file.bytes)) do
    if not taken[video.number] and not files.kind(video.path) and manifest.is_same(video, file) then
      if files.name(video.path) == files.name(file.path) then return video end
      moved = moved or video
    end
  end
  return moved
end

---@param unknown table[] Each gains `probe`.
local function probe(unknown)
  local progress <close> = log.progress("listing", "file")
  for first = 1, #unknown, PROBED_AT_ONCE do
    local some = table.move(unknown, first, math.min(first + PROBED_AT_ONCE - 1, #unknown), 1, {})
    for index, about in ipairs(require("moonreel.media").probe(tables.pluck(some, "path"))) do
      some[index].probe = about
    end
    progress:update((first + #some - 1) / #unknown, first + #some - 1)
  end
end

---A file that was numbered but never indexed keeps its number. A changed one gets a new number,
---and replaces the old video when it is committed.
---@param c moonreel.Collection
---@param file table
---@param whole boolean
local function enter(c, file, whole)
  local number =
    c.db:value("SELECT number FROM videos WHERE path = ? AND state != 'indexed'", file.path)
  c.db:run(
    [[INSERT OR REPLACE INTO videos (number, path, state, problem, kind, whole, duration, has_audio)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)]],
    number,
    file.path,
    file.probe.problem and "refused" or "pending",
    file.probe.problem,
    file.probe.kind,
    whole,
    file.probe.duration or 0,
    file.probe.has_audio or false
  )
end

---Cutting such a video anew would add it twice, once under ids that no judgement has.
---@param c moonreel.Collection
---@param unknown table[]
---@param report moonreel.IndexReport
---@return table[] others
local function refuse_imported(c, unknown, report)
  local stem_of, detached = require("moonreel.index.supplied").stem_of, {}
  for _, video in ipairs(unknown[1] and c.db:rows("SELECT path FROM videos WHERE detached") or {}) do
    detached[stem_of(video.path)] = true
  end
  local problem = "shots of that name were imported; add it with: moonreel import %s shots "
    .. "REFERENCE --videos FOLDER"
  return tables.filter(unknown, function(file)
    local is_imported = file.probe.kind == "video" and detached[stem_of(file.path)]
    if is_imported then report.refuse(file.path, problem:format(c.path)) end
    return not is_imported
  end)
end

---@param c moonreel.Collection
---@param paths string[]
---@param whole boolean
---@param report moonreel.IndexReport
function manifest.update(c, paths, whole, report)
  local unknown, touched, taken, moved, cut_otherwise = {}, {}, {}, 0, 0
  local found = walk(paths, report.refuse)
  c.db:reading(function()
    for _, file in ipairs(found) do
      local video = find_indexed(c, file, taken)
      if video then
        taken[video.number], report.known = true, report.known + 1
        if video.path ~= file.path or video.modified ~= file.modified then
          touched[video.number] = file
        end
        if video.path ~= file.path then moved = moved + 1 end
        if whole and video.kind == "video" and video.whole == 0 then
          cut_otherwise = cut_otherwise + 1
        end
      elseif c.db:value("SELECT 1 FROM videos WHERE path = ? AND given", file.path) then
        report.refuse(file.path, "changed since its shots were imported; import them again")
      else
        unknown[#unknown + 1] = file
      end
    end
  end)
  if cut_otherwise > 0 then
    log.warn(
      "%s already cut into shots: --whole applies to new files",
      format.count(cut_otherwise, "video")
    )
  end
  probe(unknown)
  local entered = tables.filter(refuse_imported(c, unknown, report), function(file)
    if file.probe.problem then
      report.refuse(file.path, file.probe.problem)
    elseif file.probe.kind == "other" and file.named then
      report.refuse(file.path, "not a video, an image or a sound")
    end
    return file.probe.problem or file.probe.kind ~= "other"
  end)
  if #entered == 0 and not next(touched) then return end
  c:change(function()
    for number, file in pairs(touched) do
      local update = "UPDATE videos SET path = ?, modified = ? WHERE number = ?"
      c.db:run(update, file.path, file.modified, number)
    end
    for _, file in ipairs(entered) do
      enter(c, file, whole)
    end
  end)
  if moved > 0 then log.note("%s found at a new path", format.count(moved, "indexed file")) end
end

---Removes the videos whose files are gone, with their shots.
---@param c moonreel.Collection
---@return integer removed
function manifest.prune(c)
  local gone = tables.filter(
    c.db:rows("SELECT number, path FROM videos WHERE NOT detached"),
    function(video)
      return not files.kind(video.path)
    end
  )
  if #gone == 0 then return 0 end
  c:change(function()
    for _, video in ipairs(gone) do
      c.db:run("DELETE FROM videos WHERE number = ?", video.number)
    end
    c:shots_changed()
  end)
  return #gone
end

return manifest
