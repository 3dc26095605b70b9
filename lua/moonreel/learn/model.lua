-- Trained detectors for several concepts, whatever the method.
local Examples = require("moonreel.learn.examples")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local expansion = require("moonreel.learn.expansion")
local input = require("moonreel.learn.input")
local kernels = require("moonreel.learn.kernels")
local methods = require("moonreel.learn.methods")
local native = require("moonreel.native.learn")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

---Detectors for one or more concepts, as `mr.learn.fit` returns them.
---@class moonreel.Model
---@field method string
---@field features moonreel.LearningFeature[]
---@field state any What the method learnt.
---@field sigmoid {a: number[], b: number[]} For each concept, P = 1 / (1 + exp(a * decision + b)).
---@field channels moonreel.Channel[]
---@field basis? moonreel.Examples What a kernel method compares new examples with.
local Model = {}
Model.__index = Model

local QUERIES_AT_ONCE, VALUES_AT_ONCE = 2048, 1 << 26

---@param fields table
---@return moonreel.Model
function Model.new(fields)
  return setmetatable(fields, Model)
end

function Model:__tostring()
  return ("Model %s for %d concept(s)"):format(self.method, #self.sigmoid.a)
end

---@param model moonreel.Model
---@param queries moonreel.Examples
---@return moonreel.Matrix
local function decide(model, queries)
  if queries.count == 0 then return base.filled(0, #model.sigmoid.a, 0) end
  queries = queries:subset(nil, model.features)
  if model.basis then return expansion.score(model.state, model.basis, model.channels, queries) end
  return methods.get(model.method).score(model.state, queries):astype("f32")
end

---How many queries to score at once, so that their rows and their kernel values stay small.
---@param model moonreel.Model
---@return integer
local function block_size(model)
  if model.basis then return math.min(QUERIES_AT_ONCE, VALUES_AT_ONCE // model.basis.count + 1) end
  return VALUES_AT_ONCE // math.max(table.unpack(tables.pluck(model.features, "dims"))) + 1
end

---Decision values, a row for each example and a column for each concept. Higher means present.
---@param data moonreel.LearningData Shaped as in training.
---@return moonreel.Matrix
function Model:decide(data)
  local queries, size = input.examples(data, nil, self.features), block_size(self)
  local source, basis = queries.source, self.basis and self.basis.source
  -- Examples keep their distances to a basis for other models, unless those are too many.
  local few = basis and queries == data and source.count * basis.count <= 2 * VALUES_AT_ONCE
  if few or source == basis or source.count <= size or queries.count == 0 then
    return decide(self, queries)
  end
  return base.stack(tables.map(Examples.runs(queries.count, size), function(rows)
    return decide(self, queries:detached(rows))
  end))
end

---Probabilities, a row for each example and a column for each concept.
---@param data moonreel.LearningData Shaped as in training.
---@return moonreel.Matrix
function Model:score(data)
  return native.sigmoid(self:decide(data), self.sigmoid.a, self.sigmoid.b)
end

---What was chosen or learnt for one concept, such as its parameters or kernel weights.
---@param concept? integer Default 1.
---@return string
function Model:describe(concept)
  local rule = { "integer", default = 1, min = 1, max = #self.sigmoid.a }
  concept = options.value("describe", "the concept", concept, rule)
  local describe, parts = methods.get(self.method).describe, self.state.parts
  local chosen = describe and describe(self.state, concept) or ""
  return parts and ("mean of %d models, the first with %s"):format(parts, chosen) or chosen
end

---The features that scoring reads.
---@return moonreel.LearningFeature[]
function Model:needs()
  if self.basis then return expansion.features(self.state, self.channels, self.features) end
  local used = tables.invert(methods.get(self.method).needs(self.state))
  return tables.filter(self.features, function(feature)
    return used[feature.name]
  end)
end

---The model as plain data, which holds the training examples that it needs and no others.
---@return table
function Model:data()
  local data = tables.merge(self)
  if not self.basis then return data end
  local basis, given = self.basis, self.basis:is_precomputed()
  if not given then
    data.state, basis = expansion.pruned(self.state, basis --[[@as moonreel.Examples]])
  end
  ---@cast basis moonreel.Examples
  -- Precomputed rows address the training examples by position, so those keep their places.
  data.basis = { count = given and basis.source.count or basis.count, values = {}, scales = {} }
  data.basis.rows = given and basis.rows or nil
  for _, feature in ipairs(self:needs()) do
    local name, whole = feature.name, base.sequence(1, data.basis.count)
    data.basis.scales[name] = basis:scale(feature)
    data.basis.values[name] = kernels.kind(feature.kernel).given and whole
      or given and basis.source.fetch(name, whole)
      or basis:values(name)
  end
  return data
end

---@param data table As `data` returns it.
---@return moonreel.Model
function Model.from_data(data)
  local model = Model.new(tables.merge(data))
  if data.basis then
    local basis = Examples.of(data.basis.count, data.features, tables.merge(data.basis.values))
    basis.source.scales = data.basis.scales
    model.basis = basis:subset(data.basis.rows)
  end
  return model
end

---Writes the model to one file.
---@param path string
function Model:save(path)
  options.expect("save", "the path", path, "path")
  bundle.save(path, "model", self:data())
end

return Model
