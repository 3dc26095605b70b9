-- One stored feature of a collection: its recipe, and its rows by shot.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local store = require("moonreel.native.store")
local tables = require("moonreel.util.tables")

---@class moonreel.Segment
---@field id integer
---@field values moonreel.Matrix A row for each frame.
---@field positions moonreel.Matrix Each row's shot; 0 if it has been removed.
---@field serials moonreel.Matrix
---@field compact? moonreel.Matrix The codes of its key frames.

---A named description of a collection's shots, as of the moment it was asked for.
---@class moonreel.Feature
---@field id integer
---@field name string
---@field fingerprint string Equal only for the same recipe and codebook.
---@field recipe table
---@field dims integer
---@field type moonreel.MatrixType
---@field kernel string The kernel that suits it, such as "chi2" or "rbf".
---@field retired boolean Whether a newer version has taken its name.
---@field collection moonreel.Collection
---@field snapshot moonreel.Snapshot
---@field record table Its row in the catalogue.
---@field cache table
local Feature = {}
Feature.__index = Feature

---@param c moonreel.Collection
---@param record table
---@return moonreel.Feature
function Feature.new(c, record)
  return setmetatable({
    id = record.id,
    name = record.name,
    fingerprint = record.fingerprint,
    recipe = bundle.unpack(record.recipe),
    dims = record.dims,
    type = record.type,
    kernel = record.kernel,
    retired = record.retired == 1,
    collection = c,
    snapshot = c:snapshot(),
    record = record,
    cache = {},
  }, Feature)
end

function Feature:__tostring()
  return ("Feature %s (%d x %s)"):format(self.name, self.dims, self.type)
end

---What was learnt for it, such as its codebook.
---@return any
function Feature:assets()
  local file = self.record.assets_file
  self.cache.assets = self.cache.assets or file and self.collection.storage:bundle(file)
  return self.cache.assets
end

---Maps all its files at one moment: a writer deletes files only after a commit, which has to wait
---for this reader.
---@param feature moonreel.Feature
local function map_files(feature)
  local c, query =
    feature.collection, "SELECT * FROM feature_segments WHERE feature = ? ORDER BY id"
  local basis_file = c.db:value("SELECT basis_file FROM features WHERE id = ?", feature.id)
  feature.cache.basis = basis_file and c.storage:bundle(basis_file)
  feature.cache.segments = tables.map(c.db:rows(query, feature.id), function(segment)
    segment.values = c.storage:matrix(segment.values_file, feature.type)
    segment.serials = c.storage:matrix(segment.shots_file)
    segment.positions = feature.snapshot:positions(segment.serials)
    segment.compact = segment.compact_file and c.storage:matrix(segment.compact_file)
    return segment
  end)
end

---@return moonreel.Segment[]
function Feature:segments()
  if not self.cache.segments then self.collection.db:reading(map_files, self) end
  return self.cache.segments
end

---@return moonreel.Basis?
function Feature:stored_basis()
  self:segments()
  return self.cache.basis
end

---@param feature moonreel.Feature
---@return moonreel.Matrix rows For each position, its key frame's row over all segments, or 0.
local function key_rows(feature)
  if not feature.cache.key_rows then
    local positions = tables.pluck(feature:segments(), "positions")
    local all = #positions > 0 and base.stack(positions) or {}
    feature.cache.key_rows = store.first_rows(all, feature.snapshot.count)
  end
  return feature.cache.key_rows
end

---The positions of the shots that have this feature, ascending.
---@param among? moonreel.Indices Only these, in their order.
---@return moonreel.Matrix
function Feature:positions(among)
  options.expect("positions", "the positions", among, "Matrix|table|nil")
  if among then return store.lookup(among, store.select(store.lookup(key_rows(self), among))) end
  self.cache.positions = self.cache.positions or store.select(key_rows(self))
  return self.cache.positions
end

---The key-frame rows of these shots.
---@param positions? moonreel.Indices Default: every shot that has the feature.
---@return moonreel.Matrix
function Feature:rows(positions)
  options.expect("rows", "the positions", positions, "Matrix|table|nil")
  positions = positions or self:positions()
  local rows = store.lookup(key_rows(self), positions)
  if rows:rows() == 0 then return base.filled(0, self.dims, 0, self.type) end
  if store.select(rows):rows() < rows:rows() then
    local lacking = store.lookup(positions, { tables.invert(rows:values())[0] }):get(1)
    local shot = self.collection:shot(lacking --[[@as integer]])
    errors.fail("%s (%s) has no feature '%s'", shot.id, shot.file, self.name)
  end
  return store.gather(tables.pluck(self:segments(), "values"), rows)
end

local BLOCK_BYTES = 64 << 20
local BLOCK_OPTIONS = {
  frames = { "string", default = "all", choices = { "all", "key" } },
  rows = { "integer", min = 1 },
  from = { "integer", min = 1, default = 1 },
}

---@class moonreel.BlockOptions
---@field frames? "all"|"key" Default: all. A shot's frames are adjacent, its key frame first.
---@field rows? integer About this many rows a block (default: 64 MB as floats).
---@field from? integer The first position wanted.

---Iterates over the rows in blocks, each with the position of every row. No shot spans two.
---@param opts? moonreel.BlockOptions
---@return fun(): moonreel.Matrix?, moonreel.Matrix
function Feature:blocks(opts)
  local checked = options.check("blocks", opts, BLOCK_OPTIONS)
  local size = checked.rows or math.max(BLOCK_BYTES // (4 * self.dims), 1)
  local segments, index, done = self:segments(), 0, 0
  local wanted, positions = base.sequence(1, 0), base.sequence(1, 0)
  return function()
    while done == wanted:rows() do
      index, done = index + 1, 0
      if index > #segments then return nil, positions end
      wanted = store.select(segments[index].positions, checked.from, checked.frames == "key")
      positions = segments[index].positions:take(wanted)
    end
    local first, last = done + 1, math.min(done + size, wanted:rows())
    while last < wanted:rows() and positions:get(last + 1) == positions:get(last) do
      last = last + 1
    end
    done = last
    local values, from, to = segments[index].values, wanted:get(first), wanted:get(last)
    ---@cast from integer
    ---@cast to integer
    local adjacent = to - from == last - first
    values = adjacent and values:slice(from, to) or values:take(wanted:slice(first, last))
    return values, positions:slice(first, last)
  end
end

---Its compact embedding: a few hundred signed bytes for each key frame.
---@return moonreel.Compact
function Feature:compact()
  self.cache.compact = self.cache.compact or require("moonreel.collection.compact").of(self)
  return self.cache.compact
end

return Feature
