-- A collection's immutable files: named by their content, listed in the catalogue with a checksum,
-- and on disk before any committed row refers to them.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local folder = require("moonreel.collection.folder")
local lfs = require("lfs")
local npy = require("moonreel.util.npy")

---@class moonreel.Storage
---@field root string
---@field package db moonreel.Database
local Storage = {}
Storage.__index = Storage

---@param root string
---@param db moonreel.Database
---@return moonreel.Storage
function Storage.new(root, db)
  return setmetatable({ root = root, db = db }, Storage)
end

---@param name string
---@return string
function Storage:path(name)
  if name:find("/", 1, true) then
    errors.fail("%s: the catalogue names a file outside it", self.root)
  end
  return self.root .. "/data/" .. name
end

---A place for unfinished files, emptied when the writer is done.
---@param name string
---@return string
function Storage:scratch(name)
  files.make_folder(self.root .. "/scratch")
  return self.root .. "/scratch/" .. name
end

---Takes over a finished file. Like the other calls that add files, it needs the writer's lock.
---@param path string On the collection's file system.
---@param label string The start of its name, for people who look in the folder.
---@return string name
function Storage:adopt(path, label)
  local digest = base.digest_file(path)
  local name = ("%s.%s.%s"):format(
    label:gsub("[^%w_-]", "_"):sub(1, 80),
    digest,
    files.extension(path)
  )
  local bytes = lfs.attributes(path, "size")
  base.sync(path)
  files.must(path, os.rename(path, self:path(name)))
  base.sync(self.root .. "/data")
  self.db:run("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", name, bytes, digest)
  return name
end

---@param label string
---@param matrix moonreel.Matrix
---@return string name
function Storage:add_matrix(label, matrix)
  npy.save(self:scratch("new.npy"), matrix)
  return self:adopt(self:scratch("new.npy"), label)
end

---@param label string
---@param value any Plain data.
---@return string name
function Storage:add_bundle(label, value)
  bundle.save(self:scratch("new.bundle"), "collection part", value)
  return self:adopt(self:scratch("new.bundle"), label)
end

---@param load function
---@param name string
---@param ... any
---@return any
function Storage:load(load, name, ...)
  local loaded, result = errors.try(load, self:path(name), ...)
  if not loaded then errors.fail("%s\nRun: moonreel check %s", result, self.root) end
  return result
end

---@param name string
---@param type? moonreel.MatrixType
---@return moonreel.Matrix
function Storage:matrix(name, type)
  return self:load(npy.load, name, type == "root8" and type or nil)
end

---@param name string
---@return any
function Storage:bundle(name)
  return self:load(bundle.load, name, "collection part", { verify = false })
end

---A query for the name of every file in use: any column that references `files`.
---@return string
function Storage:names_in_use()
  local queries = {}
  for index, reference in
    ipairs(self.db:rows([[
    SELECT owner.name AS owner, link."from" AS field
    FROM sqlite_schema AS owner, pragma_foreign_key_list(owner.name) AS link
    WHERE owner.type = 'table' AND link."table" = 'files']]))
  do
    local query = 'SELECT "%s" AS name FROM "%s" WHERE "%s" IS NOT NULL'
    queries[index] = query:format(reference.field, reference.owner, reference.field)
  end
  return table.concat(queries, " UNION ")
end

---Deletes what nothing refers to, including what a killed writer left.
function Storage:sweep()
  files.remove(self.root .. "/scratch")
  if folder.has_job(self.root) then return end -- its workers read the files of an earlier moment
  self.db:run(("DELETE FROM files WHERE name NOT IN (%s)"):format(self:names_in_use()))
  local kept = {}
  for _, file in ipairs(self.db:rows("SELECT name FROM files")) do
    kept[file.name] = true
  end
  for _, name in ipairs(files.list(self.root .. "/data")) do
    if not kept[name] then files.remove(self:path(name)) end
  end
end

return Storage
