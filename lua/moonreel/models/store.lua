-- The models that have been added: a folder each, with a description beside the model's own files.
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---What `add` found out about a model.
---@class moonreel.ModelInfo
---@field name string
---@field folder string
---@field source string The repository or folder that it came from.
---@field digest string Equal only for the same image graph and preprocessing.
---@field bytes integer
---@field dims integer
---@field image {graph: string, output: string, batch: integer, probabilities?: boolean}
---@field preprocessing moonreel.Preprocessing
---@field text? {graph: string, output: string} Present if it embeds texts too.
---@field classes? string[] Present if it is a classifier.
---@field exclusive? boolean Whether a picture is of just one class.

local store = {}

local DESCRIPTION, KIND = "/description.moonreel", "pretrained model"

---Repositories that have a short name.
store.ALIASES = { clip = "Xenova/clip-vit-base-patch32" }

---The folder that models are kept in.
---@return string
function store.folder()
  local function setting(name)
    return os.getenv(name) ~= "" and os.getenv(name) or nil
  end
  local data = setting("XDG_DATA_HOME") or (setting("HOME") or ".") .. "/.local/share"
  return setting("MOONREEL_MODELS") or data .. "/moonreel/models"
end

---The name that a repository or a folder is added under.
---@param source string
---@return string
function store.name_of(source)
  return files.name(store.ALIASES[source] or source)
end

---@return string[]
local function names()
  local folder = store.folder()
  return tables.filter(files.kind(folder) and files.list(folder) or {}, function(name)
    return name:sub(1, 1) ~= "." and files.kind(folder .. "/" .. name .. DESCRIPTION)
  end)
end

---@param name string
---@return moonreel.ModelInfo
local function read(name)
  local folder = store.folder() .. "/" .. name
  return tables.merge(bundle.load(folder .. DESCRIPTION, KIND), { name = name, folder = folder })
end

---@param folder string
---@param info table
function store.write(folder, info)
  bundle.save(folder .. DESCRIPTION, KIND, info)
end

---The models that have been added, by name.
---@return moonreel.ModelInfo[]
function store.list()
  return tables.map(names(), read)
end

---@param given string
---@return string name
local function resolve(given)
  options.value("models", "the name", given, { "string", required = true })
  local known = names()
  local present = tables.invert(known)
  local name = present[given] and given or store.name_of(given)
  if present[name] then return name end
  local source = (store.ALIASES[given] or given:find("/") or files.kind(given)) and given or "NAME"
  local unknown = errors.describe_unknown("model", given, known)
  error(("%s\n  to add a model, run: moonreel model add %s"):format(unknown, source), 0)
end

---@param name string Its name, or what it was added from.
---@return moonreel.ModelInfo
function store.find(name)
  return read(resolve(name))
end

---The very model that a feature was computed with, under whatever name.
---@param recipe table
---@return moonreel.ModelInfo
function store.of_recipe(recipe)
  local same = tables.filter(store.list(), function(info)
    return info.digest == recipe.digest
  end)
  for _, info in ipairs(same) do
    if info.name == recipe.model then return info end
  end
  local problem = "the feature '%s' needs the model '%s' as it was when the feature was made, "
    .. "and %s has no such model; add it with: moonreel model add"
  return same[1] or error(problem:format(recipe.name, recipe.model, store.folder()), 0)
end

---Deletes a model. Collections keep the embeddings that it made.
---@param name string
function store.remove(name)
  files.remove(store.folder() .. "/" .. resolve(name))
end

return store
