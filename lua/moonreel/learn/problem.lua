-- What a learning method is given: examples, their labels and groups, and a kernel library.
local folds = require("moonreel.learn.folds")
local kernels = require("moonreel.learn.kernels")
local native = require("moonreel.native.learn")

---@class moonreel.Problem
---@field count integer
---@field examples moonreel.Examples
---@field labels moonreel.Matrix `i8`, examples x concepts: +1, -1, or 0 for unlabelled.
---@field groups moonreel.Matrix An `i32` column.
---@field seed integer
---@field channels moonreel.Channel[]
---@field package assigned? moonreel.Matrix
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

---The examples that have a label for some concept.
---@return moonreel.Problem
function Problem:labelled()
  local rows = native.nonzero_rows(self.labels)
  return rows:rows() == self.count and self or self:subset(rows)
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
