-- Small models in the hub's layout. They see a picture's mean colour, and know three colour words.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local json = require("dkjson")
local media = require("moonreel.media")
local onnx = require("spec.support.onnx")
local store = require("moonreel.models.store")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local models = {}

models.COLOURS = { red = { 230, 20, 20 }, green = { 20, 230, 20 }, blue = { 20, 20, 230 } }
models.PREPROCESSOR = {
  feature_extractor_type = "CLIPFeatureExtractor",
  size = 16,
  crop_size = 16,
  do_center_crop = true,
  do_normalize = true,
  image_mean = { 0.5, 0.5, 0.5 },
  image_std = { 0.25, 0.25, 0.25 },
  resample = 3,
}

function models.plain(colour)
  return base.image(32, 24, string.char(table.unpack(colour)):rep(32 * 24))
end

-- The mean of each channel, as `output`.
function models.picture_side(output, shape, kind)
  shape = shape or { "batch", 3, 16, 16 }
  return table.concat {
    onnx.input("pixel_values", kind or "f32", shape),
    onnx.node("Cast", { "pixel_values" }, "floats", { to = 1 }),
    onnx.node("ReduceMean", { "floats" }, output, {
      axes = shape[4] == 3 and { 1, 2 } or { 2, 3 },
      keepdims = 0,
    }),
  }
end

local TOKENIZER = support.read("spec/models/tokenizer.json")

-- The sum of the words' vectors. The padding's is large, so that only a mask keeps it out.
function models.text_side(kind, length, masked)
  local vocabulary, weights = json.decode(TOKENIZER).model.vocab, {}
  for index = 1, 3 * #tables.keys(vocabulary) do
    weights[index] = index == 1 and 100 or 0
  end
  for channel, word in ipairs { "red</w>", "green</w>", "blue</w>", "<|endoftext|>" } do
    for other = 1, 3 do
      weights[3 * vocabulary[word] + other] = channel == 4 and -0.25 or channel == other and 1 or 0
    end
  end
  local mask = table.concat {
    onnx.input("attention_mask", kind, { "texts", length }),
    onnx.constant("last", "i64", { 1 }, { 2 }),
    onnx.node("Cast", { "attention_mask" }, "mask", { to = 1 }),
    onnx.node("Unsqueeze", { "mask", "last" }, "column"),
    onnx.node("Mul", { "words", "column" }, "kept"),
  }
  return table.concat {
    onnx.input("input_ids", kind, { "texts", length }),
    onnx.constant("table", "f32", { #weights // 3, 3 }, weights),
    onnx.constant("along", "i64", { 1 }, { 1 }),
    onnx.node("Gather", { "table", "input_ids" }, "words"),
    masked and mask or "",
    onnx.node(
      "ReduceSum",
      { masked and "kept" or "words", "along" },
      "text_embeds",
      { keepdims = 0 }
    ),
    onnx.output("text_embeds"),
  }
end

-- A folder of files by path. A table is saved as JSON, and `false` leaves a file out.
function models.folder(name, contents)
  local folder = support.path(name)
  files.make_folder(folder .. "/onnx")
  contents = tables.merge({ ["preprocessor_config.json"] = models.PREPROCESSOR }, contents)
  for path, content in pairs(contents) do
    local bytes = type(content) == "table" and json.encode(content) or content
    if bytes then files.write(folder .. "/" .. path, bytes) end
  end
  return folder
end

function models.clip(changes)
  local vision = { models.picture_side("image_embeds"), onnx.output("image_embeds") }
  local contents = {
    ["config.json"] = { model_type = "clip" },
    ["tokenizer.json"] = TOKENIZER,
    ["onnx/vision_model.onnx"] = onnx.model(vision),
    ["onnx/text_model.onnx"] = onnx.model { models.text_side("i64", "length") },
  }
  return models.folder("colours", tables.merge(contents, changes))
end

function models.classifier(changes)
  local contents = {
    ["config.json"] = { id2label = { ["0"] = "red, scarlet", ["1"] = "green", ["2"] = "blue" } },
    ["onnx/model.onnx"] = onnx.model { models.picture_side("logits"), onnx.output("logits") },
  }
  return models.folder("sorter", tables.merge(contents, changes))
end

-- A picture of each colour, as blue.jpg, green.jpg and red.jpg.
function models.pictures()
  local folder = support.path()
  for name, colour in pairs(models.COLOURS) do
    files.write(("%s/%s.jpg"):format(folder, name), media.jpeg(models.plain(colour)))
  end
  return folder
end

-- Gives each spec of the block an empty folder of models, and returns a `moonreel` that uses it.
function models.isolate()
  local busted, original = require("busted"), store.folder
  busted.before_each(function()
    local folder = support.path("models")
    rawset(store, "folder", function()
      return folder
    end)
  end)
  busted.after_each(function()
    store.folder = original
  end)
  return function(...)
    local command = { "env", "MOONREEL_MODELS=" .. store.folder(), "HF_TOKEN=" }
    local words = { ... }
    while words[1]:find("^[%u%d_]+=") do
      command[#command + 1] = table.remove(words, 1)
    end
    return support.execute(tables.extend(command, { "scripts/moonreel", table.unpack(words) }))
  end
end

return models
