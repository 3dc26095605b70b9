-- Verifies a collection's catalogue and files.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local lfs = require("lfs")
local log = require("moonreel.util.log")

---@class moonreel.CheckReport
---@field files integer How many were verified.
---@field catalogue string[] What SQLite found wrong.
---@field damaged {name: string, path: string, problem: string}[]
---@field absent string[] Videos that are no longer where they were indexed. Their shots still serve.

---@param path string
---@param expected {bytes: integer, digest: string}
---@return string? problem
local function verify(path, expected)
  local bytes = lfs.attributes(path, "size")
  if not bytes then return "missing" end
  if bytes < expected.bytes then
    return ("cut short, at %d of %d bytes"):format(bytes, expected.bytes)
  end
  local read, digest = errors.try(base.digest_file, path)
  if not read then return digest:match(".*: (.*)") end
  return digest ~= expected.digest and "altered" or nil
end

---@param db moonreel.Database
---@return string[]
local function catalogue_faults(db)
  local faults = {}
  local read, problem = errors.try(function()
    for _, row in ipairs(db:rows("PRAGMA integrity_check(10)")) do
      faults[#faults + 1] = row.integrity_check ~= "ok" and row.integrity_check or nil
    end
    for _, row in ipairs(db:rows('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')) do
      faults[#faults + 1] = ("rows of %s refer to missing %s"):format(row.table, row.parent)
    end
  end)
  faults[#faults + 1] = not read and problem or nil
  return faults
end

---@param c moonreel.Collection
---@return moonreel.CheckReport
return function(c)
  local report = { files = 0, catalogue = catalogue_faults(c.db), damaged = {}, absent = {} }
  if #report.catalogue > 0 then return report end
  local progress <close> = log.progress("checking", "file")
  local in_use = ("SELECT * FROM files WHERE name IN (%s)"):format(c.storage:names_in_use())
  local listed = c.db:rows(in_use)
  for index, file in ipairs(listed) do
    local path = c.storage:path(file.name)
    local problem = verify(path, file)
    -- A writer at work may have replaced the file since it was listed.
    if problem and c.db:value(in_use .. " AND name = ?", file.name) then
      table.insert(report.damaged, { name = file.name, path = path, problem = problem })
    end
    progress:update(index / #listed, index)
  end
  report.files = #listed
  for _, video in
    ipairs(c.db:rows("SELECT path FROM videos WHERE state = 'indexed' AND NOT detached"))
  do
    report.absent[#report.absent + 1] = not files.kind(video.path) and video.path or nil
  end
  return report
end
