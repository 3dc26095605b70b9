-- The map from a feature's rows to signed-byte codes; csrc/learn/compact.h gives the formula.
local base = require("moonreel.native.base")

---@class moonreel.Basis
---@field root boolean
---@field mean moonreel.Matrix
---@field axes moonreel.Matrix
---@field scale number A distance between codes, divided by this, estimates the real one.
---@field population integer How many rows there were when it was learnt.

local basis = {}

local KEPT_WHOLE_UP_TO, AXES, SAMPLE_ROWS, SEED = 512, 256, 1024, 1

---@param population integer The number of rows.
---@param fetch fun(rows: moonreel.Matrix): moonreel.Matrix Gives the rows with these numbers.
---@param kernel string
---@return moonreel.Basis
function basis.learn(population, fetch, kernel)
  local sample = fetch(base.random(SEED):sample(population, math.min(population, SAMPLE_ROWS)))
  local axes = sample:cols() > KEPT_WHOLE_UP_TO and math.min(AXES, sample:rows()) or 0
  local learnt = { root = kernel == "chi2", population = population }
  learnt.mean, learnt.axes, learnt.scale =
    require("moonreel.native.learn").compact_basis(sample, learnt.root, axes)
  return learnt
end

---Whether a sample of today's rows would give a clearly better one.
---@param learnt moonreel.Basis
---@param population integer
---@return boolean
function basis.outgrown(learnt, population)
  return population >= learnt.population * (learnt.population < SAMPLE_ROWS and 2 or 10)
end

---How many of the nearest codes to measure exactly, to find the `wanted` nearest rows. Codes
---that drop dimensions rank less faithfully than those that only round them.
---@param learnt moonreel.Basis
---@param wanted integer
---@return integer
function basis.shortlist_size(learnt, wanted)
  local faithful = learnt.axes:rows() == 0 and not learnt.root
  return faithful and wanted or wanted + math.max(wanted // 2, 500)
end

---@param learnt moonreel.Basis
---@param rows moonreel.Matrix
---@return moonreel.Matrix codes
function basis.encode(learnt, rows)
  local learn = require("moonreel.native.learn")
  return learn.compact_codes(rows, learnt.root, learnt.mean, learnt.axes, learnt.scale)
end

return basis
