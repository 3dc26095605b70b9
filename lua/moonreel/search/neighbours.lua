-- mr.neighbours: nearest rows of a plain matrix. A query scans byte codes, a quarter of the memory,
-- and measures only the head of that list exactly.
local base = require("moonreel.native.base")
local basis = require("moonreel.collection.basis")
local errors = require("moonreel.util.errors")
local kernels = require("moonreel.learn.kernels")
local options = require("moonreel.util.options")
local store = require("moonreel.native.store")

---@class moonreel.Neighbours
---@field package rows moonreel.Matrix
---@field package codes moonreel.Matrix
---@field package basis moonreel.Basis
---@field package compare function
local Neighbours = {}
Neighbours.__index = Neighbours

---The nearest rows, nearest first, and their distances (squared, for `rbf`), as two columns.
---@param query number[]|moonreel.Matrix One row.
---@param count? integer Default 10.
---@return moonreel.Matrix rows
---@return moonreel.Matrix distances
function Neighbours:search(query, count)
  options.expect("search", "the query", query, "Matrix|table")
  count = options.value("search", "the count", count, { "integer", default = 10, min = 1 })
  local row = base.matrix(query, "f32")
  if row:rows() ~= 1 or row:cols() ~= self.rows:cols() or row:first_nonfinite() then
    errors.fail("search: the query must be one row of %d finite numbers", self.rows:cols())
  end
  local wanted = basis.shortlist_size(self.basis, math.min(count, self.rows:rows()))
  local head = store.shortlist({ self.codes }, basis.encode(self.basis, row), wanted)
  local distances = self.compare(self.rows:take(head), row)
  local order = store.smallest(distances, count)
  return head:take(order), distances:take(order)
end

local OPTIONS = { kernel = { "string", default = "rbf", choices = { "rbf", "chi2" } } }

---Prepares a matrix for nearest-neighbour queries, by Euclidean (`rbf`) or chi-square distance.
---@param rows moonreel.Matrix
---@param opts? {kernel?: "rbf"|"chi2"}
---@return moonreel.Neighbours
local function neighbours(rows, opts)
  local kernel = options.check("neighbours", opts, OPTIONS).kernel
  rows = getmetatable(rows) == "moonreel.Matrix" and rows or base.matrix(rows)
  if rows:rows() * rows:cols() == 0 then errors.fail("neighbours: the matrix is empty") end
  if rows:first_nonfinite() then
    errors.fail("neighbours: row %d holds NaN or an infinity", rows:first_nonfinite())
  end
  local learnt = basis.learn(rows:rows(), function(some)
    return rows:take(some)
  end, kernel)
  return setmetatable({
    rows = rows,
    codes = basis.encode(learnt, rows),
    basis = learnt,
    compare = kernels.kind(kernel).compare,
  }, Neighbours)
end

return neighbours
