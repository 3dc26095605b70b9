-- Creating, recognising and locking a collection's folder.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local schema = require("moonreel.collection.schema")
local store = require("moonreel.native.store")

local folder = {}

local CATALOGUE, DRAFT = "catalogue.sqlite", "catalogue.draft"
local LEFT_BY_CREATION = { lock = true, data = true, [DRAFT] = true, [DRAFT .. "-journal"] = true }

---@param path string
---@return boolean
function folder.is_collection(path)
  return files.kind(path .. "/" .. CATALOGUE) == "file"
end

---The writer's lock, which lasts until the returned file is closed or the process ends.
---@param path string
---@return file*
function folder.lock(path)
  local file = files.must(path, io.open(path .. "/lock", "a"))
  if not base.try_lock(file) then
    file:close()
    errors.fail("%s: another process is writing to it; try again when that has finished", path)
  end
  return file
end

---The catalogue appears last and whole, so a killed attempt can simply be repeated.
---@param path string
function folder.create(path)
  local kind = files.kind(path)
  if kind and kind ~= "directory" then
    errors.fail("%s: is a file; a collection is a folder, and comes before the videos", path)
  end
  for _, name in ipairs(kind and files.list(path) or {}) do
    local ours = LEFT_BY_CREATION[name] and (name ~= "data" or #files.list(path .. "/data") == 0)
    if not ours and not folder.is_collection(path) then
      errors.fail("%s: holds other files; name a new or empty folder for the collection", path)
    end
  end
  files.make_folder(path .. "/data")
  local _ <close> = folder.lock(path)
  if folder.is_collection(path) then return end
  local draft = path .. "/" .. DRAFT
  files.remove(draft)
  files.remove(draft .. "-journal")
  local db <close> = store.open(draft, "private")
  db:transaction(function()
    local stamp = "PRAGMA application_id = %d; PRAGMA user_version = %d;"
    db:script(schema.TABLES .. stamp:format(schema.APPLICATION_ID, schema.VERSION))
  end)
  files.must(path, os.rename(draft, path .. "/" .. CATALOGUE))
  base.sync(path)
end

---Whether a cluster job is planned and not yet merged.
---@param path string
---@return boolean
function folder.has_job(path)
  return folder.is_collection(path .. "/job")
end

---Copies the catalogue, less its pictures, into a folder that shares the collection's files.
---@param path string
---@param name string Of the new folder, within the collection.
function folder.freeze(path, name)
  local copy = path .. "/" .. name
  files.remove(copy)
  folder.create(copy)
  files.remove(copy .. "/data")
  files.must(copy, require("lfs").link("../data", copy .. "/data", true))
  local db <close> = store.open(copy .. "/" .. CATALOGUE)
  db:run("ATTACH ? AS source", path .. "/" .. CATALOGUE)
  local names = [[SELECT name FROM main.sqlite_schema
    WHERE type = 'table' AND name NOT IN ('thumbnails', 'sqlite_sequence')]]
  for _, part in ipairs(db:rows(names)) do
    db:script(('INSERT INTO main."%s" SELECT * FROM source."%s"'):format(part.name, part.name))
  end
end

---@param path string
---@param frozen? boolean Reads without locks, which is safe only if nothing ever writes to it.
---@return moonreel.Database
function folder.open_catalogue(path, frozen)
  if not folder.is_collection(path) then
    local problem = files.kind(path) and "not a collection" or "no such collection"
    errors.fail("%s: %s; make one with: moonreel index COLLECTION FOLDER", path, problem)
  end
  local db = store.open(base.realpath(path) .. "/" .. CATALOGUE, frozen and "frozen" or nil)
  if db:value("PRAGMA application_id") ~= schema.APPLICATION_ID then
    errors.fail("%s: its %s is not moonreel's; restore it from a copy", path, CATALOGUE)
  end
  local version = db:value("PRAGMA user_version")
  if version > schema.VERSION then
    local problem = "%s: has format %d, and this moonreel reads up to %d; upgrade moonreel"
    errors.fail(problem, path, version, schema.VERSION)
  end
  db:script("PRAGMA foreign_keys = ON")
  return db
end

return folder
