-- The last few lists of a session, on shelves by kind so that a walk along a thread does not push
-- out the query. They are dropped when the collection changes.
---@class moonreel.SessionCache
---@field package collection moonreel.Collection
---@field package revision? string
---@field package shelves table<string, {key: string, value: any}[]> The latest used first.
local Cache = {}
Cache.__index = Cache

local ROOM = { rankings = 8, anchors = 32, masks = 2, threads = 1 }

---@param c moonreel.Collection
---@return moonreel.SessionCache
function Cache.new(c)
  return setmetatable({ collection = c, shelves = {} }, Cache)
end

---@generic T
---@param kind string
---@param key string
---@param compute fun(): T
---@return T
function Cache:get(kind, key, compute)
  local revision = self.collection:setting("revision")
  if revision ~= self.revision then
    self.shelves, self.revision = {}, revision
  end
  local shelf, held = self.shelves[kind] or {}, nil
  self.shelves[kind] = shelf
  for index = #shelf, 1, -1 do
    held = shelf[index].key == key and table.remove(shelf, index) or held
  end
  held = held or { key = key, value = compute() }
  table.insert(shelf, 1, held)
  shelf[ROOM[kind] + 1] = nil
  return held.value
end

return Cache
