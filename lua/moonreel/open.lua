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

---Opens a collection. With `create`, makes an empty one if there is none.
---@param path string
---@param opts? {create?: boolean}
---@return moonreel.Collection
local function open(path, opts)
  return Collection.open(path, opts)
end

return open
