-- Adds a model. It is put together in a draft folder, and takes its name only once it has run.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local hub = require("moonreel.models.hub")
local inspect = require("moonreel.models.inspect")
local layout_of = require("moonreel.models.layout")
local log = require("moonreel.util.log")
local options = require("moonreel.util.options")
local runtime = require("moonreel.models.runtime")
local store = require("moonreel.models.store")

---@class moonreel.AddModelOptions
---@field name? string Default: the last part of the source.
---@field variant? string Takes `model_VARIANT.onnx` and the like, such as "quantized".
---@field revision? string A branch, tag or commit of the repository (default "main").

local OPTIONS = { name = { "string" }, variant = { "string" }, revision = { "string" } }
local WORD, CHUNK = "%w[%w_.-]*", 1 << 20

---@param what string
---@param word string
---@return string
local function check_word(what, word)
  if word:find("^" .. WORD .. "$") then return word end
  error(("the %s '%s' should have only letters, digits, '_', '.' and '-'"):format(what, word), 0)
end

---@param source string
---@param draft string
---@param opts moonreel.AddModelOptions
---@return moonreel.ModelLayout
local function copy(source, draft, opts)
  local present = {}
  for _, prefix in ipairs { "", files.kind(source .. "/onnx") == "directory" and "onnx/" or nil } do
    for _, name in ipairs(files.list(source .. "/" .. prefix)) do
      present[prefix .. name] = files.kind(source .. "/" .. prefix .. name) == "file" or nil
    end
  end
  local layout = layout_of(source, present, opts.variant)
  for _, path in ipairs(layout.files) do
    local from <close> = files.must(source .. "/" .. path, io.open(source .. "/" .. path, "rb"))
    files.write(draft .. "/" .. path, function(file)
      for chunk in from:lines(CHUNK) do
        files.must(draft, file:write(chunk))
      end
      return true
    end)
  end
  return layout
end

---@param repository string
---@param draft string
---@param opts moonreel.AddModelOptions
---@return moonreel.ModelLayout
local function download(repository, draft, opts)
  local revision = check_word("revision", opts.revision or "main")
  local listed, bytes = hub.list(repository, revision, draft), 0
  local layout = layout_of(repository, listed, opts.variant)
  for _, path in ipairs(layout.files) do
    bytes = bytes + listed[path].size
  end
  log.note("downloading %s (%s)", repository, format.bytes(bytes))
  for _, path in ipairs(layout.files) do
    hub.download(repository, revision, path, listed[path], draft)
  end
  return layout
end

---@param source string
---@param name string
---@param obtain function `copy` or `download`.
---@param opts moonreel.AddModelOptions
local function install(source, name, obtain, opts)
  local folder = store.folder()
  files.make_folder(folder)
  local lock <close> = files.must(folder, io.open(folder))
  if not base.try_lock(lock) then errors.fail("another process is adding to %s", folder) end
  local draft, target = folder .. "/.draft", folder .. "/" .. name
  if files.kind(target) then
    errors.fail("there is already a model '%s'; remove it first, or give another name", name)
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      base.uninterrupted(files.remove, draft)
    end,
  })
  files.remove(draft) -- a process that was killed leaves one
  files.make_folder(draft .. "/onnx")
  local usable, info = errors.try(inspect, draft, obtain(source, draft, opts))
  if not usable then
    errors.fail("%s: %s", source, tostring(info):gsub(draft:gsub("%p", "%%%0") .. "/", ""))
  end
  info.source = source
  store.write(draft, info)
  files.must(target, os.rename(draft, target))
end

---Adds a model from a folder, or downloads it from a repository on huggingface.co.
---@param source string A folder, `OWNER/NAME`, or "clip" for the default.
---@param opts? moonreel.AddModelOptions
---@return moonreel.ModelInfo
local function add(source, opts)
  options.value("models.add", "the source", source, { "string", required = true })
  local checked, is_folder = options.check("models.add", opts, OPTIONS), files.kind(source)
  source = is_folder and files.must(source, base.realpath(source))
    or store.ALIASES[source]
    or source
  if is_folder and is_folder ~= "directory" then
    errors.fail("%s is a file; give the folder that holds the model and its configuration", source)
  elseif not is_folder and not source:find(("^%s/%s$"):format(WORD, WORD)) then
    errors.fail("'%s' is neither a folder, nor OWNER/NAME of a repository, nor 'clip'", source)
  end
  local name = check_word("name", checked.name or store.name_of(source))
  runtime.require()
  base.interruptible(install, source, name, is_folder and copy or download, checked)
  return store.find(name)
end

return add
