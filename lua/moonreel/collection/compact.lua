-- A feature's compact embedding. It is derived from the stored rows, so whatever part of it is
-- not on disk is computed when it is asked for.
local base = require("moonreel.native.base")
local basis = require("moonreel.collection.basis")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local store = require("moonreel.native.store")

---Signed-byte codes whose Euclidean distances approximate a feature's own.
---@class moonreel.Compact
---@field blocks moonreel.Matrix[] `i8` codes, a row for each key frame.
---@field positions moonreel.Matrix The shot of each row, over all blocks; 0 if it has been removed.
---@field basis moonreel.Basis
---@field package shots integer
---@field package row_by_position? moonreel.Matrix
local Compact = {}
Compact.__index = Compact

---The codes of rows of the full feature.
---@param rows moonreel.Matrix
---@return moonreel.Matrix
function Compact:encode(rows)
  options.expect("encode", "the rows", rows, "Matrix")
  return basis.encode(self.basis, rows)
end

---The stored codes of these shots, which must have the feature.
---@param positions moonreel.Indices
---@return moonreel.Matrix
function Compact:rows(positions)
  options.expect("rows", "the positions", positions, "Matrix|table")
  self.row_by_position = self.row_by_position or store.first_rows(self.positions, self.shots)
  return store.gather(self.blocks, store.lookup(self.row_by_position, positions))
end

local ROWS_AT_ONCE = 1024

---@param learnt moonreel.Basis
---@param segment moonreel.Segment
---@param keys moonreel.Matrix
---@return moonreel.Matrix
local function encode_segment(learnt, segment, keys)
  if keys:rows() == segment.values:rows() then return basis.encode(learnt, segment.values) end
  local parts = {}
  for first = 1, keys:rows(), ROWS_AT_ONCE do
    local some = keys:slice(first, math.min(first + ROWS_AT_ONCE - 1, keys:rows()))
    parts[#parts + 1] = basis.encode(learnt, segment.values:take(some))
  end
  return base.stack(parts)
end

---@param feature moonreel.Feature
---@param stored? moonreel.Basis
---@return moonreel.Compact
local function assemble(feature, stored)
  local present = not stored and feature:positions()
  if #feature:segments() == 0 or present and present:rows() == 0 then
    errors.fail("no shot has the feature '%s' yet", feature.name)
  end
  local learnt = stored
    or basis.learn(feature:positions():rows(), function(rows)
      return feature:rows(feature:positions():take(rows))
    end, feature.kernel)
  local blocks, positions = {}, {}
  for index, segment in ipairs(feature:segments()) do
    local keys = store.select(segment.serials, 1, true)
    local single = keys:rows() == segment.positions:rows()
    positions[index] = single and segment.positions or segment.positions:take(keys)
    blocks[index] = stored and segment.compact or encode_segment(learnt, segment, keys)
  end
  local compact = { blocks = blocks, positions = base.stack(positions), basis = learnt }
  compact.shots = feature.snapshot.count
  return setmetatable(compact, Compact)
end

local compact = {}

---@param feature moonreel.Feature
---@return moonreel.Compact
function compact.of(feature)
  return assemble(feature, feature:stored_basis())
end

---Brings the stored embedding up to date, relearning its basis if the collection has outgrown it.
---@param feature moonreel.Feature
function compact.save(feature)
  local c, population, stored =
    feature.collection, feature:positions():rows(), feature:stored_basis()
  if stored and basis.outgrown(stored, population) then stored = nil end
  local complete = stored ~= nil
  for _, segment in ipairs(feature:segments()) do
    complete = complete and segment.compact ~= nil
  end
  if complete or population == 0 then return end
  local embedding = assemble(feature, stored)
  c:change(function()
    if not stored then
      local file = c.storage:add_bundle(feature.name .. "-basis", embedding.basis)
      c.db:run("UPDATE features SET basis_file = ? WHERE id = ?", file, feature.id)
    end
    for index, segment in ipairs(feature:segments()) do
      if embedding.blocks[index] ~= segment.compact then
        local file = c.storage:add_matrix(feature.name .. "-compact", embedding.blocks[index])
        c.db:run("UPDATE feature_segments SET compact_file = ? WHERE id = ?", file, segment.id)
      end
    end
  end)
end

return compact
