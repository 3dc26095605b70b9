-- Images that were dropped on the page. They stay with the collection, so that a search replays.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")

local examples = {}

local LONG_SIDE = 1024

---@param c moonreel.Collection
---@param name any
---@return string? path Nil unless a dropped image has that name.
function examples.find(c, name)
  if type(name) ~= "string" or not name:find("^%x+%.png$") then return nil end
  local path = c.storage.root .. "/examples/" .. name
  return files.kind(path) and path
end

---@param c moonreel.Collection
---@param bytes string An image in any format.
---@return string path
function examples.save(c, bytes)
  local media = require("moonreel.media")
  local decoded, image = errors.try(media.decode, bytes, { size = LONG_SIDE })
  if not decoded then errors.fail("that file is not an image that moonreel reads") end
  local png = media.png(image)
  local path = ("%s/examples/%s.png"):format(c.storage.root, base.digest(png))
  files.make_folder(files.parent(path))
  files.write(path, png)
  return path
end

return examples
