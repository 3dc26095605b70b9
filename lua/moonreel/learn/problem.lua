-- What a learning method is given: examples, their labels and groups, and a kernel library.
local base = require("moonreel.native.base")
local folds = require("moonreel.learn.folds")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.Problem
---@field count integer
---@field examples moonreel.Examples
---@field labels moonreel.Matrix `i8`, examples x concepts: +1, -1, or 0 for unlabelled.
---@field groups moonreel.Matrix An `i32` column.
---@field seed integer
---@field channels moonreel.Channel[]
---@field assigned? moonreel.Matrix The folds, which a caller may set.
local Problem = {}
Problem.__index = Problem

---@param examples moonreel.Examples
---@param labels moonreel.Matrix
---@param groups moonreel.Matrix
---@param seed integer
---@return moonreel.Problem
function Problem.new(examples, labels, groups, seed)
  return setmetatable({
    count = examples.count,
    examples = examples,
    labels = labels,
    groups = groups,
    seed = seed,
    channels = kernels.channels(examples.features),
  }, Problem)
end

---@param rows? moonreel.Indices Default: all.
---@param concepts? integer[] Default: all.
---@return moonreel.Problem
function Problem:subset(rows, concepts)
  local labels = concepts and self.labels:columns(concepts) or self.labels
  if not rows then return Problem.new(self.examples, labels, self.groups, self.seed) end
  local examples = self.examples:subset(rows)
  return Problem.new(examples, labels:take(rows), self.groups:take(rows), self.seed)
end

---A subset with kernel matrices of its own, which go when it does.
---@param rows? moonreel.Indices Default: all, in the same folds.
---@return moonreel.Problem
function Problem:detached(rows)
  local subset = self:subset(rows)
  subset.assigned = not rows and self.assigned or nil
  subset.examples = self.examples:as_basis(rows)
  return subset
end

---The examples that have a label for some concept, in the same folds.
---@param unlabelled? integer Adds at most this many others, drawn at random.
---@return moonreel.Problem
function Problem:labelled(unlabelled)
  local rows = native.nonzero_rows(self.labels)
  if rows:rows() + (unlabelled or 0) >= self.count then return self end
  if unlabelled then
    local chosen = tables.invert(rows:values())
    local others = tables.filter(base.sequence(1, self.count):values(), function(row)
      return not chosen[row]
    end)
    for _, index in ipairs(base.random(self.seed, 3):sample(#others, unlabelled):values()) do
      chosen[others[index]] = index
    end
    rows = base.matrix(tables.keys(chosen), "i32")
  end
  local subset = self:subset(rows)
  subset.assigned = self.assigned and self.assigned:take(rows)
  return subset
end

---@return integer
function Problem:feature_count()
  return self.examples:feature_count()
end

---@param index integer
---@return {name: string, kernel: string, rows: moonreel.Matrix}
function Problem:feature(index)
  return self.examples:feature(index)
end

---@param spec? moonreel.KernelSpec
---@return moonreel.Matrix
function Problem:kernel(spec)
  return self.examples:kernel(self.examples, self.channels, spec or {})
end

---The fold of each example for each concept; 0 is never held out.
---@return moonreel.Matrix
function Problem:folds()
  self.assigned = self.assigned or folds.make(self.labels, self.groups)
  return self.assigned
end

return Problem
