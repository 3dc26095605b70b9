-- Lists the files under the paths given to `index` or `import`.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local folder = require("moonreel.collection.folder")
local lfs = require("lfs")

---@class moonreel.FoundFile
---@field path string Absolute. A link to a file keeps its own name, which labels refer to.
---@field bytes integer
---@field modified integer
---@field named? boolean Given by name, not met in a folder.

---@param parent string
---@param name string
---@return string
local function join(parent, name)
  return parent == "/" and "/" .. name or parent .. "/" .. name
end

---Hidden files and other collections are passed over, and no folder is entered twice.
---@param paths string[]
---@param refuse fun(path: string, problem: string)
---@return moonreel.FoundFile[] found Sorted by path.
return function(paths, refuse)
  local found, seen = {}, {}

  local function visit(path, named)
    local about, problem = lfs.attributes(path)
    local identity = about and about.mode == "directory" and about.dev .. ":" .. about.ino or path
    if seen[identity] then return end
    seen[identity] = true
    if not about then
      refuse(path, problem:match(".*: (.*)") or problem)
    elseif about.mode == "file" then
      found[#found + 1] =
        { path = path, bytes = about.size, modified = about.modification, named = named }
    elseif about.mode == "directory" and not folder.is_collection(path) then
      local listed, names = errors.try(files.list, path)
      if not listed then return refuse(path, names:match(".*: (.*)")) end
      for _, name in ipairs(names) do
        if name:sub(1, 1) ~= "." then visit(join(path, name)) end
      end
    elseif named then
      refuse(path, about.mode == "directory" and "a collection, not media" or "not a regular file")
    end
  end

  for _, path in ipairs(paths) do
    local parent = base.realpath(files.parent(path))
    local resolved = files.kind(path) == "directory" and base.realpath(path)
    visit(resolved or parent and join(parent, files.name(path)) or path, true)
  end
  table.sort(found, function(a, b)
    return a.path < b.path
  end)
  return found
end
