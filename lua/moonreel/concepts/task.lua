-- What a run learns from: labelled shots, their groups, and the concepts wanted.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local folds = require("moonreel.learn.folds")
local labels = require("moonreel.concepts.labels")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

---@class moonreel.Task
---@field shots moonreel.Shots
---@field groups moonreel.Matrix
---@field all {labels: moonreel.Matrix, names: string[], [string]: any} Of every concept.
---@field concepts integer[] Those wanted.
---@field labels moonreel.Matrix Of those wanted.
---@field names string[] Of those wanted.
---@field seed integer
---@field competing? boolean Whether its concepts will be weighed against each other.
local Task = {}
Task.__index = Task

---@param fields table Everything but `labels` and `names`; `concepts` defaults to all.
---@return moonreel.Task
function Task.new(fields)
  local task = tables.merge({ concepts = tables.keys(fields.all.names) }, fields)
  task.labels = task.all.labels:columns(task.concepts)
  task.names = tables.map(task.concepts, function(c)
    return task.all.names[c]
  end)
  return setmetatable(task, Task)
end

---@param rows moonreel.Indices
---@return moonreel.Task
function Task:subset(rows)
  if rows == base.sequence(1, self.shots.count) then return self end
  local all = { labels = self.all.labels:take(rows), names = self.all.names }
  local taken = { all = all, shots = self.shots:subset(rows), groups = self.groups:take(rows) }
  return Task.new(tables.merge(self, taken))
end

---`compute(...)`, done once for these shots and concepts however many runs ask for it.
---@param key table Plain data.
---@param compute function
---@param ... any
---@return any ...
function Task:once(key, compute, ...)
  local digest = bundle.fingerprint { key, self.concepts }
  self.all.results = self.all.results or {}
  self.all.results[digest] = self.all.results[digest] or { compute(...) }
  return table.unpack(self.all.results[digest])
end

---@param concepts? integer[] Among those wanted now. Default: every concept of the labels.
---@return moonreel.Task
function Task:about(concepts)
  local wanted = concepts and tables.map(concepts, function(c)
    return self.concepts[c]
  end)
  return Task.new(tables.merge(self, { concepts = wanted or tables.keys(self.all.names) }))
end

---The wanted concepts that have both classes.
---@return integer[]
function Task:learnable()
  local counts = labels.counts(self.labels)
  return tables.filter(tables.keys(counts), function(c)
    return counts[c].positives > 0 and counts[c].negatives > 0
  end)
end

---A concept's folds are the same whichever others are wanted with it.
---@return moonreel.Matrix
function Task:folds()
  self.all.folds = self.all.folds or folds.make(self.all.labels, self.groups)
  return self.all.folds:columns(self.concepts)
end

---Scores each fold by what is learnt from the others.
---@param score fun(kept: moonreel.Task, held: moonreel.Shots): moonreel.Piece[]
---@param assigned? moonreel.Matrix Folds other than its own.
---@return moonreel.Piece[][] pieces For each piece that `score` returns, one for each fold, in its place.
function Task:each_fold(score, assigned)
  local pieces = {}
  for _, fold in ipairs(folds.list(assigned or self:folds())) do
    local kept = self:subset(fold.kept):about(fold.concepts)
    for index, piece in ipairs(score(kept, self.shots:subset(fold.held))) do
      pieces[index] = pieces[index] or {}
      table.insert(pieces[index], tables.merge(piece, { rows = fold.held, cols = fold.concepts }))
    end
  end
  return pieces
end

---A matrix shaped like the labels, with NaN wherever there is no piece.
---@param pieces? moonreel.Piece[]
---@return moonreel.Matrix
function Task:assemble(pieces)
  return native.assemble(self.shots.count, #self.concepts, pieces or {})
end

return Task
