-- Finds out what a model is, from its configuration and by running it on two pictures and a text.
local Network = require("moonreel.models.network")
local Tokenizer = require("moonreel.models.tokenizer")
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local errors = require("moonreel.util.errors")
local feeds = require("moonreel.models.feeds")
local files = require("moonreel.util.files")
local json = require("dkjson")
local lfs = require("lfs")
local log = require("moonreel.util.log")
local native = require("moonreel.native.models")
local preprocessing = require("moonreel.models.preprocessing")
local tables = require("moonreel.util.tables")

local IMAGE_OUTPUTS = { "image_embeds", "logits", "pooler_output", "last_hidden_state" }
local BATCH, MOST_DIMS, LONGEST_SETTINGS = 4, 1 << 16, 64 << 20

---@param folder string
---@param name string
---@return table?
local function read_json(folder, name)
  local path = folder .. "/" .. name
  if not files.kind(path) then return nil end
  local text = files.read_text(path, { limit = LONGEST_SETTINGS })
  local _, content, _, problem = errors.try(json.decode, text)
  if type(content) == "table" then return content end
  error(("%s: not a JSON object (%s)"):format(name, problem or content), 0)
end

---@param graph moonreel.Graph
---@param preferred string[]
---@return string? name
---@return string[] all
local function output_of(graph, preferred)
  local floats = tables.filter(select(2, graph:ports()), function(port)
    return port.type == "f32"
  end)
  local names = tables.pluck(floats, "name")
  for _, name in ipairs(preferred) do
    if tables.invert(names)[name] then return name, names end
  end
  return #names == 1 and names[1] or nil, names
end

---The values of an item: all of a vector, or the first (class) token of a sequence.
---@param shape integer[]
---@return integer
local function width_of(shape)
  local is_vector = #shape == 2 or #shape == 4 and shape[3] * shape[4] == 1
  local width = is_vector and shape[2] or #shape == 3 and shape[3]
  if width and width <= MOST_DIMS then return width end
  local problem = "an output of shape %s is not a vector, of up to %d values, for each picture"
  error(problem:format(table.concat(shape, " x "), MOST_DIMS), 0)
end

---@param seed integer
---@return moonreel.Image
local function noise(seed)
  local random, bytes = base.random(seed), {}
  for index = 1, 16 * 16 * 3 do
    bytes[index] = string.char(random:integer(256) - 1)
  end
  return base.image(16, 16, table.concat(bytes))
end

---Fills in `image` and `dims`.
---@param network moonreel.Network
---@param path string
---@return moonreel.Matrix outputs For the two pictures.
local function try_pictures(network, path)
  local info, graph, inputs = network.info, network:graph(path)
  if not inputs.pixels then errors.fail("%s takes no pictures", path) end
  local output, outputs = output_of(graph, IMAGE_OUTPUTS)
  if not output then
    local known = table.concat(IMAGE_OUTPUTS, ", ")
    errors.fail(
      "%s should have one output of floats, or one of %s; it has %d",
      path,
      known,
      #outputs
    )
  end
  ---@cast output string
  local how, shape = info.preprocessing, inputs.pixels.shape
  how.channels_last = shape[4] == 3 and shape[2] ~= 3
  local pixels = native.preprocess({ noise(1), noise(2) }, how)
  local apart = tables.map({ 1, 2 }, function(row)
    return feeds.pictures(inputs, how, pixels:slice(row, row))
  end)
  info.dims = width_of(select(2, graph:run({ apart[1] }, output, 1)))
  local values = graph:run(apart, output, info.dims)
  if values:first_nonfinite() then errors.fail("%s answers with NaN or an infinity", path) end
  -- Some graphs take one picture only. Quantised ones let a picture's neighbours change its result.
  local together = { feeds.pictures(inputs, how, pixels) }
  local _, batched = errors.try(graph.run, graph, together, output, info.dims)
  info.image = { graph = path, output = output, batch = batched == values and BATCH or 1 }
  return values
end

---@param folder string
---@param config table
---@return string[]
local function read_labels(folder, config)
  local labels, path = {}, folder .. "/labels.txt"
  for line in (files.kind(path) and files.read_text(path) or ""):gmatch("%S[^\n]*") do
    labels[#labels + 1] = line
  end
  local by_id = #labels == 0 and type(config.id2label) == "table" and config.id2label or {}
  while by_id[tostring(#labels)] do
    labels[#labels + 1] = tostring(by_id[tostring(#labels)])
  end
  return labels
end

---Each class takes the first of its synonyms that is free, so ImageNet's "tench, Tinca tinca"
---becomes "tench" and its second "crane" becomes "crane 2".
---@param labels string[]
---@param count integer
---@return string[]
local function class_names(labels, count)
  local names, uses = {}, { shot = 1, file = 1 } -- the other columns of `export scores`
  for index = 1, count do
    local label, name, first = (labels[index] or ""):gsub("^n%d%d%d%d%d%d%d%d%s+", ""), nil, nil
    for part in label:gmatch("[^,%s][^,]*") do
      local synonym = part:match(".*%S")
      first, name = first or synonym, name or not uses[synonym] and synonym or nil
    end
    first = first or ("class %d"):format(index - 1)
    name = name or first
    while uses[name] do
      uses[first] = uses[first] + 1
      name = first .. " " .. uses[first]
    end
    names[index], uses[name] = name, 1
  end
  return names
end

---@param info moonreel.ModelInfo
---@param config table
---@param outputs moonreel.Matrix
local function find_classes(info, config, outputs)
  local labels = read_labels(info.folder, config)
  if files.kind(info.folder .. "/labels.txt") and #labels ~= info.dims then
    errors.fail("labels.txt names %d classes, but the model has %d", #labels, info.dims)
  end
  local output = info.image.output
  local is_embedding = output ~= "logits" and tables.invert(IMAGE_OUTPUTS)[output]
  if is_embedding or output ~= "logits" and #labels ~= info.dims then return end
  info.classes = class_names(#labels == info.dims and labels or {}, info.dims)
  local total, bounded = 0, true
  for _, value in ipairs(outputs:values()) do
    total, bounded = total + value, bounded and value >= 0 and value <= 1
  end
  local softmax = bounded and math.abs(total - outputs:rows()) < 1e-3
  info.image.probabilities = softmax or bounded and output ~= "logits"
  info.exclusive = softmax
    or not info.image.probabilities
      and info.dims > 1
      and config.problem_type ~= "multi_label_classification"
end

---Fills in `text`, or says why the model cannot take texts.
---@param network moonreel.Network
---@param path string
---@return string? problem
local function try_text(network, path)
  local info = network.info
  local vocabulary = Tokenizer.vocabulary(read_json(info.folder, "tokenizer.json") or {})
  if not vocabulary then return "its tokenizer is not of CLIP's kind" end
  local graph, inputs = network:graph(path)
  local output = inputs.ids and output_of(graph, { "text_embeds" })
  if not output then return path .. " does not turn token ids into text_embeds" end
  bundle.save(info.folder .. "/vocabulary.moonreel", "vocabulary", vocabulary)
  local ids = Tokenizer.new(vocabulary):encode("a photo", feeds.context(inputs))
  local _, shape = graph:run({ feeds.text(inputs, info.preprocessing, ids) }, output, 1)
  if #shape ~= 2 or shape[2] ~= info.dims then
    return "its texts and pictures are not embedded in one space"
  end
  info.text = { graph = path, output = output }
end

---@param folder string
---@param layout moonreel.ModelLayout
---@return moonreel.ModelInfo
return function(folder, layout)
  local config, digests = read_json(folder, "config.json") or {}, {}
  local how = preprocessing(read_json(folder, "preprocessor_config.json"), config.pretrained_cfg)
  local info = { folder = folder, preprocessing = how, bytes = 0 }
  local network <close> = Network.new(info)
  find_classes(info, config, try_pictures(network, layout.image))
  local problem = layout.text and try_text(network, layout.text)
  if problem then log.warn("the model is added for pictures only: %s", problem) end
  for _, path in ipairs(layout.files) do
    info.bytes = info.bytes + lfs.attributes(folder .. "/" .. path, "size")
    local is_image = path:sub(1, #layout.image) == layout.image
    digests[#digests + 1] = is_image and base.digest_file(folder .. "/" .. path) or nil
  end
  info.digest = bundle.fingerprint { digests, how, info.classes or {} }
  return info
end
