-- mr.open, and the collection's methods that higher layers implement. Each loads on first use.
---@class moonreel.Collection
local Collection = require("moonreel.collection")

---Adds files and folders, and finishes any work left from before.
---@param paths? string|string[]
---@param opts? moonreel.IndexOptions
---@return moonreel.IndexReport
function Collection:index(paths, opts)
  return require("moonreel.index")(self, paths, opts)
end

---Ranks shots by their likeness to examples: shot ids, image files or clips.
---@param examples moonreel.Example|moonreel.Example[]
---@param opts? moonreel.LikeOptions
---@return moonreel.Scores
function Collection:like(examples, opts)
  return require("moonreel.search.like")(self, examples, opts)
end

---Verifies the catalogue and the checksum of every file.
---@return moonreel.CheckReport
function Collection:check()
  return require("moonreel.collection.check")(self)
end

---Writes a feature's key-frame rows to a `.npy` file with a list of ids, or in LIBSVM's text format.
---@param name string
---@param path string
---@param opts? moonreel.ExchangeOptions
function Collection:export_feature(name, path, opts)
  require("moonreel.index.exchange").export(self, name, path, opts)
end

---Adds a feature that was computed elsewhere: a matrix, a `.npy` file or a LIBSVM text file.
---@param name string
---@param source string|moonreel.Matrix
---@param opts? moonreel.ExchangeOptions
---@return moonreel.Feature
function Collection:import_feature(name, source, opts)
  return require("moonreel.index.exchange").import(self, name, source, opts)
end

---Saves the codebooks, so that another collection can be indexed with the same ones.
---@param path string
function Collection:export_codebooks(path)
  require("moonreel.index.features").export_codebooks(self, path)
end

---Opens a collection. With `create`, makes an empty one if there is none.
---@param path string
---@param opts? {create?: boolean}
---@return moonreel.Collection
local function open(path, opts)
  return Collection.open(path, opts)
end

return open
