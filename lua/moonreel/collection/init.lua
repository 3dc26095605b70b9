-- A collection: a folder with an SQLite catalogue and immutable, memory-mapped files.
-- moonreel.open adds the methods that belong to higher layers.
local Feature = require("moonreel.collection.feature")
local Snapshot = require("moonreel.collection.snapshot")
local Storage = require("moonreel.collection.storage")
local base = require("moonreel.native.base")
local detectors = require("moonreel.collection.detectors")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local folder = require("moonreel.collection.folder")
local format = require("moonreel.util.format")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---Videos cut into shots, with their features, concept scores and transcripts.
---@class moonreel.Collection
---@field path string As it was opened.
---@field db moonreel.Database
---@field storage moonreel.Storage
---@field package lock? file*
---@field package cache table
---@field package cached_at? string
---@field package latest? moonreel.Snapshot
local Collection = { __name = "moonreel.Collection" }
Collection.__index = Collection

---@class moonreel.OpenOptions
---@field create? boolean Makes an empty collection if there is none.
---@field frozen? boolean Only reads, and takes no locks; nothing may write to it meanwhile.

---@param path string
---@param opts? moonreel.OpenOptions
---@return moonreel.Collection
function Collection.open(path, opts)
  options.expect("open", "the path", path, "path")
  opts = options.check("open", opts, { create = { "boolean" }, frozen = { "boolean" } })
  if opts.create and not folder.is_collection(path) then folder.create(path) end
  local db = folder.open_catalogue(path, opts.frozen)
  local storage = Storage.new(files.must(path, base.realpath(path)), db)
  return setmetatable({ path = path, db = db, storage = storage, cache = {} }, Collection)
end

---Closes the catalogue. Scores that were already made stay usable.
function Collection:close()
  self.db:close()
end
Collection.__close = Collection.close

function Collection:__len()
  return self:snapshot().count
end

function Collection:__tostring()
  local videos = self.db:value("SELECT count(*) FROM videos WHERE state = 'indexed'")
  local shots = format.count(#self, "shot")
  return ("Collection %s: %s in %s"):format(self.path, shots, format.count(videos, "video"))
end

---Calls `work` as the collection's only writer. Calls may nest.
---@param work function
---@param ... any
---@return any ...
---@internal
function Collection:writing(work, ...)
  options.expect("writing", "the work", work, "function")
  if self.lock then return work(...) end
  local lock <close> = folder.lock(self.storage.root)
  local _ <close> = setmetatable({}, {
    __close = function()
      self.lock = nil
      -- After a failure such as a full disk this may fail too; the next writer then sweeps.
      pcall(self.storage.sweep, self.storage)
    end,
  })
  self.lock = lock
  files.make_folder(self.storage.root .. "/data")
  self.storage:sweep()
  return work(...)
end

---@param c moonreel.Collection
---@param name string
local function stamp(c, name)
  c.db:run("INSERT OR REPLACE INTO settings VALUES (?, lower(hex(randomblob(8))))", name)
end

---Calls `work` as the only writer and in one transaction, after which readers see the change.
---@param work function
---@param ... any
---@return any ...
---@internal
function Collection:change(work, ...)
  options.expect("change", "the work", work, "function")
  return self:writing(self.db.transaction, self.db, function(...)
    stamp(self, "revision") -- so that nothing remembered on the way outlives a rollback
    local results = table.pack(work(...))
    stamp(self, "revision")
    return table.unpack(results, 1, results.n)
  end, ...)
end

---To be called, as the writer, before work that would change what a cluster job is working on.
---@internal
function Collection:require_no_job()
  if not folder.has_job(self.path) then return end
  local fix = "finish it with 'moonreel merge %s', or give it up by adding --discard"
  errors.fail("%s: a cluster job is under way; " .. fix, self.path, self.path)
end

---To be called, within `change`, by whatever adds or removes shots.
---@internal
function Collection:shots_changed()
  stamp(self, "shots")
end

---@param name string
---@return any
function Collection:setting(name)
  return self.db:value("SELECT value FROM settings WHERE name = ?", name)
end

---`compute()`, remembered under `name` until the collection next changes.
---@generic T
---@param name any
---@param compute fun(): T
---@return T
---@internal
function Collection:remember(name, compute)
  options.expect("remember", "the name", name, "any")
  options.expect("remember", "the computation", compute, "function")
  local revision = self:setting("revision")
  if revision ~= self.cached_at then
    self.cache, self.cached_at = {}, revision
  end
  local cache = self.cache
  if cache[name] == nil then cache[name] = compute() end
  return cache[name]
end

---The plain data saved by `save_derived`, unless it was saved under another key.
---@param name string
---@param key string
---@return any
---@internal
function Collection:derived(name, key)
  options.expect("derived", "the name", name, "string")
  options.expect("derived", "the key", key, "string")
  return self.db:reading(function()
    local file = self.db:value("SELECT file FROM derived WHERE name = ? AND key = ?", name, key)
    return file and self.storage:bundle(file)
  end)
end

---Keeps data that could be rebuilt but takes time, such as an index, as a memory-mapped file.
---@param name string
---@param key string Stands for what the data was made from.
---@param value any
---@internal
function Collection:save_derived(name, key, value)
  options.expect("save_derived", "the name", name, "string")
  options.expect("save_derived", "the key", key, "string")
  self:change(function()
    local file = self.storage:add_bundle(name, value)
    self.db:run("INSERT OR REPLACE INTO derived VALUES (?, ?, ?)", name, key, file)
  end)
end

---@return moonreel.Snapshot
function Collection:snapshot()
  return self.db:reading(function()
    local key = self:setting("shots") or ""
    if not self.latest or self.latest.key ~= key then self.latest = Snapshot.read(self, key) end
    return self.latest
  end)
end

---@class moonreel.Shot
---@field id string
---@field position integer Its place in the collection, from 1.
---@field file string
---@field video integer The video's number.
---@field number integer Its place in the video, from 1.
---@field kind "video"|"image"|"audio"
---@field start number Seconds from the start of playback.
---@field stop number
---@field first_frame integer From 0.
---@field last_frame integer Inclusive.
---@field key_time number
---@field serial integer

local SHOTS =
  [[SELECT shots.*, path AS file, kind FROM shots JOIN videos ON videos.number = video ]]

---@param c moonreel.Collection
---@param condition string
---@param ... any
---@return moonreel.Shot[]
local function find_shots(c, condition, ...)
  local snapshot, shots = c:snapshot(), c.db:rows(SHOTS .. condition .. " ORDER BY serial", ...)
  for _, shot in ipairs(shots) do
    shot.position = snapshot:position(shot.serial)
  end
  return shots
end

---The set of its shots as of now, which Scores range over.
---@return moonreel.Items
function Collection:items()
  local snapshot = self:snapshot()
  if not snapshot.items then
    local columns = snapshot.columns
    snapshot.items = require("moonreel.scores").items {
      ids = columns.ids:bytes(),
      video = columns.video,
      start = columns.start,
      stop = columns.stop,
      describe = function(position)
        return find_shots(self, "WHERE serial = ?", snapshot.serials:get(position))[1] or {}
      end,
    }
    snapshot.items.collection = self
  end
  return snapshot.items
end

---A shot by its id or position, or nil.
---@param which string|integer
---@return moonreel.Shot?
function Collection:find_shot(which)
  options.value("shot", "a shot", which, { "string|integer", required = true })
  if type(which) == "string" then return find_shots(self, "WHERE id = ?", which)[1] end
  local serials = self:snapshot().serials
  if which < 1 or which > serials:rows() then return nil end
  return find_shots(self, "WHERE serial = ?", serials:get(which))[1]
end

---A shot by its id or position.
---@param which string|integer
---@return moonreel.Shot
function Collection:shot(which)
  return self:find_shot(which) or error(("%s has no shot '%s'"):format(self.path, which), 0)
end

---Iterates over all shots in order.
---@return fun(): moonreel.Shot?
function Collection:shots()
  local snapshot, page, index, position, after = self:snapshot(), {}, 0, 0, 0
  return function()
    if index == #page then
      local query = SHOTS .. "WHERE serial > ? AND serial <= ? ORDER BY serial LIMIT 1000"
      page, index = self.db:rows(query, after, snapshot:last_serial()), 0
      after = page[1] and page[#page].serial or after
    end
    index, position = index + 1, position + 1
    if page[index] then page[index].position = position end
    return page[index]
  end
end

---The shots of one video, in time order.
---@param video integer Its number.
---@return moonreel.Shot[]
function Collection:shots_of(video)
  options.expect("shots_of", "the video's number", video, "integer")
  return find_shots(self, "WHERE video = ?", video)
end

---The shots of a shot's group: its video, and the videos that labels put in a group with it.
---@param which string|integer
---@return moonreel.Shot[]
function Collection:group_of(which)
  local condition = [[WHERE video IN (SELECT ?1 UNION SELECT number FROM videos
    WHERE group_name = (SELECT group_name FROM videos WHERE number = ?1))]]
  return find_shots(self, condition, self:shot(which).video)
end

---@class moonreel.Video
---@field number integer
---@field path string
---@field kind "video"|"image"|"audio"
---@field duration number
---@field frames integer
---@field width integer
---@field height integer
---@field group_name? string
---@field detached 0|1 Its shots were imported without the file, and `path` is only a name.

---The indexed files, by number. An image or a sound counts as a video of one shot.
---@return moonreel.Video[]
function Collection:videos()
  return self.db:rows("SELECT * FROM videos WHERE state = 'indexed' ORDER BY number")
end

---A shot's key frame, small, as JPEG bytes.
---@param which string|integer
---@return string?
function Collection:thumbnail(which)
  return self.db:value("SELECT jpeg FROM thumbnails WHERE shot = ?", self:shot(which).serial)
end

---Every stored version of every feature, oldest first.
---@return moonreel.Feature[]
---@internal
function Collection:feature_versions()
  return self.db:reading(self.remember, self, "features", function()
    return tables.map(self.db:rows("SELECT * FROM features ORDER BY id"), function(record)
      return Feature.new(self, record)
    end)
  end)
end

---The features, in the order in which they were added.
---@return moonreel.Feature[]
function Collection:features()
  local named = {}
  return tables.filter(self:feature_versions(), function(feature)
    if feature.retired or named[feature.name] then return false end
    named[feature.name] = true
    return true
  end)
end

---A feature by name.
---@param name string
---@return moonreel.Feature
function Collection:feature(name)
  local by_name = {}
  for _, feature in ipairs(self:features()) do
    by_name[feature.name] = feature
  end
  return errors.lookup("feature", name, by_name)
end

---The concepts that have detectors, by name: each a table with `name` and what `learn` measured.
---@return table[]
function Collection:concepts()
  return detectors.concepts(self)
end

---The probability of a concept in each shot.
---@param name string
---@return moonreel.Scores
function Collection:concept(name)
  options.value("concept", "the name", name, { "string", required = true })
  return self.db:reading(detectors.scores, self, name)
end

---Stores detectors with their scores, replacing any of the same names.
---@param new moonreel.NewDetectors
---@internal
function Collection:save_detectors(new)
  options.expect("save_detectors", "the detectors", new, "table")
  options.expect("save_detectors", "concepts", new.concepts, "table[]")
  options.expect("save_detectors", "blocks", new.blocks, "table[]|nil")
  options.expect("save_detectors", "features", new.features, "table[]|nil")
  detectors.save(self, new)
end

---@return moonreel.DetectorSet[]
function Collection:detector_sets()
  return self.db:reading(detectors.sets, self)
end

return Collection
