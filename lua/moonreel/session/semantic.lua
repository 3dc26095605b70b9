-- Shots with similar concept scores. Like a search by example, it scans a byte for each concept and
-- shot, and measures only the nearest exactly.
local base = require("moonreel.native.base")
local concept_scores = require("moonreel.search.concept_scores")
local native = require("moonreel.native.learn")
local scores = require("moonreel.scores")
local store = require("moonreel.native.store")

local semantic = {}

local BLOCK_VALUES, BYTE_RANGE = 1 << 19, 254

---A concept without a score counts as absent.
---@param c moonreel.Collection
---@param positions moonreel.Indices
---@return moonreel.Matrix
local function vectors(c, positions)
  local stored = concept_scores.of_shots(c, positions)
  return native.merge({ stored, base.filled(stored:rows(), stored:cols(), 0) }, "first")
end

---@param rows moonreel.Matrix Probabilities.
---@return moonreel.Matrix
local function encode(rows)
  local width = rows:cols()
  local scales, offsets = base.filled(1, width, BYTE_RANGE), base.filled(1, width, -BYTE_RANGE / 2)
  return native.affine(rows, scales, offsets):astype("i8")
end

---The codes of all shots, made once for each state of the collection.
---@param c moonreel.Collection
---@return moonreel.Matrix[]
function semantic.codes(c)
  return c:remember("semantic codes", function()
    local blocks, step = {}, BLOCK_VALUES // #concept_scores.names(c) + 1
    for first = 1, #c, step do
      blocks[#blocks + 1] = encode(vectors(c, base.sequence(first, math.min(first + step - 1, #c))))
    end
    return blocks
  end)
end

---exp(-squared distance) for the shots nearest to one.
---@param c moonreel.Collection
---@param id string
---@param depth integer
---@return moonreel.Scores
function semantic.like(c, id, depth)
  local anchor = vectors(c, { c:shot(id).position })
  local head = store.shortlist(semantic.codes(c), encode(anchor), depth)
  local rows = vectors(c, head)
  -- A shot without any score is like no other.
  local scored = native.nonzero_rows(anchor):rows() > 0 and native.nonzero_rows(rows)
    or base.sequence(1, 0)
  if scored:rows() == 0 then return require("moonreel.search.query").nothing(c) end
  head = head:take(scored)
  local distances = native.squared_distances(rows:take(scored), anchor)
  local likeness = native.blend({ distances }, { -1 }, { exponential = true })
  return scores.sparse(c:items(), head, likeness):top(depth):named("semantic")
end

return semantic
