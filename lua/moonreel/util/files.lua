-- Paths, folders, and reading and writing whole files.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local lfs = require("lfs")

local files = {}

local MAX_TEXT_BYTES = 2 << 30
local BYTE_ORDER_MARKS = { ["\xFF\xFE"] = "UTF-16", ["\xFE\xFF"] = "UTF-16" }

---Passes on the result of an io, os or lfs call, or raises its message with the path.
---@generic T
---@param path string
---@param result T?
---@param problem? any
---@return T
function files.must(path, result, problem)
  if result then return result end
  problem = tostring(problem)
  error(problem:find(path, 1, true) and problem or path .. ": " .. problem, 0)
end

---@param path string
---@return string
function files.name(path)
  path = path:match("^.*[^/]") or ""
  return path:match("^.*/(.*)") or path
end

---@param path string
---@return string
function files.parent(path)
  local parent = path:match("^(.*)/[^/]+/*$")
  return parent == "" and "/" or parent or "."
end

---The extension in lower case, without its dot or a final `.gz`.
---@param path string
---@return string
function files.extension(path)
  return path:lower():gsub("%.gz$", ""):match("%.([^./]+)$") or ""
end

---"file", "directory" and so on, through links; nil if nothing is there.
---@param path string
---@return string?
function files.kind(path)
  return (lfs.attributes(path, "mode"))
end

---The names in a folder, sorted.
---@param folder string
---@return string[]
function files.list(folder)
  local names = {}
  local opened, entries, state = pcall(lfs.dir, folder)
  files.must(folder, opened or nil, entries)
  for name in entries, state do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---Creates a folder and its missing parents.
---@param folder string
function files.make_folder(folder)
  if files.kind(folder) == "directory" then return end
  if not files.kind(files.parent(folder)) then files.make_folder(files.parent(folder)) end
  local made, problem = lfs.mkdir(folder)
  files.must(folder, made or files.kind(folder) == "directory", problem)
end

---Removes a file or a folder with all that it holds. Links are removed, never followed.
---@param path string
function files.remove(path)
  local kind = lfs.symlinkattributes(path, "mode")
  for _, name in ipairs(kind == "directory" and files.list(path) or {}) do
    files.remove(path .. "/" .. name)
  end
  if kind then files.must(path, os.remove(path)) end
end

---Creates an empty folder for temporary files.
---@return string
function files.temporary_folder()
  local path = os.tmpname()
  os.remove(path)
  files.must(path, lfs.mkdir(path))
  return path
end

---@class moonreel.TextOptions
---@field encoding? string An iconv name. Default: UTF-8, or what a byte-order mark says.
---@field limit? integer Most bytes (default 2 GiB).

---A file's bytes as UTF-8, with every line ending in "\n".
---@param text string
---@param path string For messages.
---@param opts? moonreel.TextOptions
---@return string
function files.decode(text, path, opts)
  local encoding = BYTE_ORDER_MARKS[text:sub(1, 2)] or opts and opts.encoding or "UTF-8"
  local complete = encoding == "UTF-8" and utf8.len(text) ~= nil
  if not complete then
    text, complete = base.to_utf8(text, encoding)
  end
  if text:sub(1, 3) == "\u{FEFF}" then text = text:sub(4) end
  if text:find("\r", 1, true) then text = text:gsub("\r\n?", "\n") end
  if not complete then
    local line = select(2, text:gsub("\n", "")) + 1
    errors.fail("%s:%d: not %s text; save the file as UTF-8", path, line, encoding)
  end
  return text
end

---Reads a plain or gzipped text file as UTF-8, with every line ending in "\n".
---@param path string
---@param opts? moonreel.TextOptions
---@return string
function files.read_text(path, opts)
  return files.decode(base.read_file(path, opts and opts.limit or MAX_TEXT_BYTES), path, opts)
end

---Runs a user's Lua file, which may be saved in any way that `read_text` takes.
---@param path string
---@return any result
function files.run(path)
  local chunk, problem = load(files.read_text(path):gsub("^#![^\n]*", ""), "@" .. path, "t")
  return ((chunk or error(problem, 0))())
end

---Writes a file whole or not at all: a failure leaves what was there. A name ending in `.gz`
---compresses a string.
---@param path string
---@param content string|fun(file: file*): any, string? The bytes, or a function that writes them.
function files.write(path, content)
  local special = files.kind(path) and files.kind(path) ~= "file"
  local target = base.realpath(path) or path
  local draft = special and path or ("%s.%08x.part"):format(target, math.random(0, 0xFFFFFFFF))
  local written, problem = pcall(function()
    if type(content) == "string" and path:find("%.gz$") then
      base.write_gzip(draft, content)
    else
      local file <close> = files.must(draft, io.open(draft, "wb"))
      if type(content) == "string" then
        files.must(path, file:write(content))
      else
        files.must(path, content(file))
      end
      files.must(path, file:flush())
    end
    if special then return end
    base.sync(draft)
    files.must(path, os.rename(draft, target))
  end)
  if written then return end
  if not special then os.remove(draft) end
  error(type(problem) == "string" and problem:gsub("%.%x+%.part", "") or problem, 0)
end

return files
