-- A collection's shots as of one moment, and the link between their positions and their serials.
local base = require("moonreel.native.base")
local store = require("moonreel.native.store")

---@class moonreel.Snapshot
---@field key string Changes whenever the shots do.
---@field count integer
---@field serials moonreel.Matrix By position.
---@field columns table<string, moonreel.Matrix> `ids`, `serials`, `video`, `start` and `stop`.
---@field items? moonreel.Items
---@field package position_by_serial? moonreel.Matrix
local Snapshot = {}
Snapshot.__index = Snapshot

---@param db moonreel.Database
---@return table
local function read_columns(db)
  local ids =
    db:value("SELECT group_concat(id, char(10)) FROM (SELECT id FROM shots ORDER BY serial)")
  local numbers = db:column("f64", "SELECT serial, video, start, stop FROM shots ORDER BY serial")
  return {
    ids = base.from_bytes(ids or "", "u8", 1, #(ids or "")),
    serials = numbers:columns({ 1 }):astype("i32"),
    video = numbers:columns({ 2 }):astype("i32"),
    start = numbers:columns { 3 },
    stop = numbers:columns { 4 },
  }
end

---@param c moonreel.Collection
---@param key string
---@return moonreel.Snapshot
function Snapshot.read(c, key)
  local columns = c:derived("shots", key) or read_columns(c.db)
  local snapshot = { key = key, count = columns.serials:rows(), serials = columns.serials }
  snapshot.columns = columns
  return setmetatable(snapshot, Snapshot)
end

---@return integer
function Snapshot:last_serial()
  return self.count > 0 and self.serials:get(self.count) --[[@as integer]] or 0
end

---The positions of these serials, with 0 for shots that are not in this snapshot.
---@param serials moonreel.Matrix
---@return moonreel.Matrix
function Snapshot:positions(serials)
  local none_removed = self:last_serial() == self.count
  if none_removed and store.select(serials, self.count + 1):rows() == 0 then return serials end
  self.position_by_serial = self.position_by_serial
    or store.first_rows(self.serials, self:last_serial())
  return store.lookup(self.position_by_serial, serials)
end

---@param serial integer
---@return integer?
function Snapshot:position(serial)
  local position = self:positions(base.sequence(serial, serial)):get(1)
  return position > 0 and position --[[@as integer]] or nil
end

return Snapshot
