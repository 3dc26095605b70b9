-- A model at work. Each of its graphs is loaded when it is first needed.
local Tokenizer = require("moonreel.models.tokenizer")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local feeds = require("moonreel.models.feeds")
local native = require("moonreel.native.models")
local options = require("moonreel.util.options")
local runtime = require("moonreel.models.runtime")
local tables = require("moonreel.util.tables")

---A pretrained model, which turns pictures, and perhaps texts, into rows of numbers.
---@class moonreel.Network
---@field info moonreel.ModelInfo
---@field package graphs table<string, {graph: moonreel.Graph, inputs: table}>
---@field package tokenizer? moonreel.Tokenizer
local Network = {}
Network.__index = Network

local BATCHES_A_THREAD, LEAST_PROBABILITY = 8, 1e-7

---@param info moonreel.ModelInfo
---@return moonreel.Network
function Network.new(info)
  return setmetatable({ info = info, graphs = {} }, Network)
end

local loaded = {}

---Loading takes up to seconds, so a process keeps each network that it has used.
---@param info moonreel.ModelInfo
---@return moonreel.Network
function Network.shared(info)
  local key = info.folder .. info.digest .. info.bytes
  loaded[key] = loaded[key] or Network.new(info)
  return loaded[key]
end

function Network:__tostring()
  return ("Network %s (%d values)"):format(self.info.name, self.info.dims)
end

function Network:__close()
  for path, opened in pairs(self.graphs) do
    opened.graph:close()
    self.graphs[path] = nil
  end
end

---One of the model's graphs, by its path in the model's folder, and its inputs by role.
---@param path string
---@return moonreel.Graph
---@return table<string, moonreel.Port> inputs
function Network:graph(path)
  if not self.graphs[path] then
    local graph = runtime.require().open(self.info.folder .. "/" .. path)
    self.graphs[path] = { graph = graph, inputs = feeds.inputs(graph) }
  end
  return self.graphs[path].graph, self.graphs[path].inputs
end

---Runs items through one side of the model, few enough at a time to keep their tensors small.
---@param network moonreel.Network
---@param side {graph: string, output: string, batch?: integer}
---@param items any[]
---@param batches_of fun(some: any[], inputs: table): moonreel.Feed[][]
---@return moonreel.Matrix
local function run(network, side, items, batches_of)
  local parts, dims = { base.filled(0, network.info.dims, 0) }, network.info.dims
  local step = BATCHES_A_THREAD * base.threads() * (side.batch or 1)
  for first = 1, #items, step do
    local graph, inputs = network:graph(side.graph)
    local some = table.move(items, first, math.min(first + step - 1, #items), 1, {})
    parts[#parts + 1] = graph:run(batches_of(some, inputs), side.output, dims)
  end
  local rows = base.stack(parts)
  if rows:first_nonfinite() then errors.fail("the model's output holds NaN or an infinity") end
  return rows
end

---@param probabilities moonreel.Matrix
---@param exclusive? boolean
---@return moonreel.Matrix
local function logits_of(probabilities, exclusive)
  local values = tables.map(probabilities:values(), function(probability)
    local rest = exclusive and 1 or math.max(1 - probability, LEAST_PROBABILITY)
    return math.log(math.max(probability, LEAST_PROBABILITY) / rest)
  end)
  return base.matrix(values):reshape(probabilities:rows(), probabilities:cols())
end

---A row for each picture: its embedding, of length 1, or a classifier's logits.
---@param images moonreel.Image[]
---@return moonreel.Matrix
function Network:embed_images(images)
  options.value("embed_images", "the images", images, { "table", required = true })
  local info, how = self.info, self.info.preprocessing
  local rows = run(self, info.image, images, function(some, inputs)
    local pixels, batches = native.preprocess(some, how), {}
    local size = math.min(info.image.batch, math.ceil(#some / base.threads()))
    for first = 1, #some, size do
      local slice = pixels:slice(first, math.min(first + size - 1, #some))
      batches[#batches + 1] = feeds.pictures(inputs, how, slice)
    end
    return batches
  end)
  if not info.classes then return native.unit(rows) end
  return info.image.probabilities and #images > 0 and logits_of(rows, info.exclusive) or rows
end

---@param info moonreel.ModelInfo
---@return {graph: string, output: string}
local function text_side(info)
  return info.text or error(("the model '%s' takes pictures, not texts"):format(info.name), 0)
end

---The token ids that the model is given for a text.
---@param text string
---@return integer[]
function Network:tokens(text)
  local _, inputs = self:graph(text_side(self.info).graph)
  self.tokenizer = self.tokenizer
    or Tokenizer.new(bundle.load(self.info.folder .. "/vocabulary.moonreel", "vocabulary"))
  return self.tokenizer:encode(text, feeds.context(inputs))
end

---A row of length 1 for each text, whose product with a picture's row is their cosine.
---@param texts string[]
---@return moonreel.Matrix
function Network:embed_texts(texts)
  options.value("embed_texts", "the texts", texts, { "table", required = true })
  return native.unit(run(self, text_side(self.info), texts, function(some, inputs)
    return tables.map(some, function(text)
      return feeds.text(inputs, self.info.preprocessing, self:tokens(text))
    end)
  end))
end

return Network
