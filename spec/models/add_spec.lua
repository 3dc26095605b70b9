local files = require("moonreel.util.files")
local models = require("spec.support.models")
local mr = require("moonreel")
local onnx = require("spec.support.onnx")
local store = require("moonreel.models.store")
local support = require("spec.support")

local RED, BLUE = models.plain(models.COLOURS.red), models.plain(models.COLOURS.blue)

-- What the models see: the configuration's mean is 0.5, and its deviation 0.25.
local HIGH, LOW = (230 / 255 - 0.5) / 0.25, (20 / 255 - 0.5) / 0.25

local function unit(x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  return { x / length, y / length, z / length }
end

local function added(folder, opts)
  return mr.models.load(mr.models.add(folder, opts).name)
end

describe("adding a model", function()
  local moonreel = models.isolate()

  it("says how to get ONNX Runtime, where that is missing", function()
    local script = support.write(
      "without.lua",
      [[local search = package.searchpath
      function package.searchpath(name, path) return not name:find("onnx") and search(name, path) end
      mr.models.add "clip"]]
    )
    local _, problem, status = moonreel("run", script)
    assert.equal(1, status)
    assert.matches("scripts/setup-models", problem, 1, true)
  end)

  onnx.with_runtime(function()
    it("takes CLIP as two graphs or as one, with any type, length and mask", function()
      local function text_graph(...)
        return { ["onnx/text_model.onnx"] = onnx.model { models.text_side(...) } }
      end
      local whole = onnx.model {
        models.text_side("i64", "length", true),
        models.picture_side("image_embeds"),
        onnx.output("image_embeds"),
      }
      for name, changes in pairs {
        usual = {},
        padded = text_graph("i32", 12, true),
        whole = {
          ["onnx/vision_model.onnx"] = false,
          ["onnx/text_model.onnx"] = false,
          ["onnx/model.onnx"] = whole,
        },
      } do
        local model = added(models.clip(changes), { name = name })
        local pictures = model:embed_images { RED, BLUE, RED, RED, RED, RED, RED, RED, BLUE }
        support.assert_close(unit(HIGH, LOW, LOW), pictures:row(8), 1e-5)
        support.assert_close(unit(LOW, LOW, HIGH), pictures:row(9), 1e-5)
        local texts = model:embed_texts { "a RED dog", "blue, blue and green" }
        support.assert_close(unit(0.75, -0.25, -0.25), texts:row(1), 1e-5)
        support.assert_close(unit(-0.25, 0.75, 1.75), texts:row(2), 1e-5)
        assert.equal(0, model:embed_images({}):rows())
      end
    end)

    it("takes a classifier of one picture of bytes, channels last, with probabilities", function()
      local graph = onnx.model {
        models.picture_side("means", { 1, 16, 16, 3 }, "u8"),
        onnx.node("Softmax", { "means" }, "scores"),
        onnx.output("scores"),
      }
      local model = added(models.folder("old", {
        ["mobile.onnx"] = graph,
        ["labels.txt"] = "\u{FEFF}n01440764 crane, bird\r\ncrane\r\n file, filing cabinet \r\n\r\n",
        ["preprocessor_config.json"] = { size = 16, do_rescale = false },
      }))
      assert.same({ "crane", "crane 2", "filing cabinet" }, model.info.classes)
      local logits = model:embed_images { RED, models.plain { 10, 11, 12 } }
      local total = math.log(1 + math.exp(1) + math.exp(2))
      support.assert_close({ -total, 1 - total, 2 - total }, logits:row(2), 1e-4)
      support.raises("takes pictures, not texts", model.embed_texts, model, { "red" })
    end)

    it("runs pictures singly where their neighbours would change their results", function()
      local graph = onnx.model {
        models.picture_side("means"),
        onnx.node("ReduceMax", { "means" }, "largest"),
        onnx.node("Add", { "means", "largest" }, "logits"),
        onnx.output("logits"),
      }
      local model = added(models.classifier { ["onnx/model.onnx"] = graph })
      local dark = models.plain { 9, 9, 9 }
      local together = support.with_threads(1, function()
        return model:embed_images { dark, RED }
      end)
      assert.same(model:embed_images({ dark }):row(1), together:row(1))
    end)

    it("keeps the picture side of a model with another kind of tokenizer, and says so", function()
      local said, info = support.logged(function()
        return mr.models.add(models.clip { ["tokenizer.json"] = { model = { type = "Unigram" } } })
      end)
      assert.matches("pictures only", said)
      assert.is_nil(info.text)
    end)

    it("refuses what it cannot run, and leaves nothing", function()
      for text, changes in pairs {
        ["no .onnx file"] = { ["onnx/model.onnx"] = false },
        ["onnx/model.onnx"] = { ["onnx/model.onnx"] = "version https://git-lfs" },
        ["takes no pictures"] = { ["onnx/model.onnx"] = onnx.model { models.text_side("i64", 5) } },
        ["no preprocessor_config.json"] = { ["preprocessor_config.json"] = false },
        ["config.json: not a JSON object"] = { ["config.json"] = "{ oops" },
        ["names 2 classes, but the model has 3"] = { ["labels.txt"] = "a\nb\n" },
        ["invalid dimensions"] = { ["preprocessor_config.json"] = { size = 20 } },
      } do
        support.raises(text, mr.models.add, models.classifier(changes))
        assert.same({}, files.list(store.folder()))
      end
      support.raises("only letters", mr.models.add, models.clip(), { name = "../up" })
      support.raises("neither a folder", mr.models.add, "no such thing")
      support.raises("model_q4.onnx", mr.models.add, models.clip(), { variant = "q4" })
    end)

    it("lists and removes models, and never overwrites one", function()
      local folder = models.clip()
      assert.equal(0, select(3, moonreel("model", "add", folder)))
      support.raises("already a model 'colours'", mr.models.add, folder)
      assert.matches("colours%s+pictures and texts in 3 values", (moonreel("model", "list")))
      support.raises("did you mean 'colours'", mr.models.remove, "colors")
      support.raises("unknown model", mr.models.remove, "..")
      support.raises("moonreel model add clip", mr.models.load, "clip")
      assert.equal(0, select(3, moonreel("model", "remove", "colours")))
      assert.same({}, mr.models.list())
      assert.equal("file", files.kind(folder .. "/tokenizer.json"))
    end)
  end)
end)
