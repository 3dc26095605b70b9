local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local media = require("moonreel.media")
local models = require("spec.support.models")
local mr = require("moonreel")
local onnx = require("spec.support.onnx")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function best(c, scores)
  return files.name(c:shot(scores:ranking(1)[1].id).file)
end

local function indexed(model, folder)
  local c = mr.open(support.path("c.reel"), { create = true })
  c:index(folder or models.pictures(), { features = {}, model = model })
  return c
end

local function sigmoid(log_odds)
  return 1 / (1 + math.exp(-log_odds))
end

describe("embeddings from elsewhere", function()
  local AXES = { east = { 1, 0 }, north = { 0, 2 } }
  local function embed(text)
    return AXES[text:match("east") or text:match("north")] or { -1, -1 }
  end
  local function imported()
    local c = indexed()
    local ids = { c:shot(3).id, c:shot(1).id }
    c:import_feature("mine", mr.matrix.new { { 3, 4 }, { 5, 0 } }, { ids = ids })
    return c
  end

  it("answer texts through a user's function, given or attached", function()
    local c <close> = imported()
    local found = mr.search.embedding(c, "north", { feature = "mine", embed = embed })
    support.assert_close({ 0.8, 0 }, tables.pluck(found:ranking(9), "score"), 1e-6)
    assert.equal(0, #c:search("east"))
    mr.models.attach(c, "mine", embed)
    assert.equal("blue.jpg", best(c, c:search("east")))
    assert.equal("red.jpg", best(c, c:search("north")))
    assert.matches(c:shot(1).id .. ".*" .. c:shot(3).id, tostring(c:session():search("east")))
    local topics = { { id = "1", text = "north", examples = {} } }
    local qrels = support.write("qrels", "1 0 " .. c:shot(3).id .. " 1\n")
    local training = { collection = c, topics = topics, qrels = qrels }
    local trained = mr.search.train("weighted_sum", training)
    assert.equal("blue.jpg", best(c, trained(c, "east")))
    assert.equal(0, #c:search("north", { weights = { embedding = 0 } }))
  end)

  it("give zero-shot concepts, against the background or against each other", function()
    local c <close> = imported()
    local opts = { feature = "mine", embed = embed, scale = 2 }
    mr.concepts.zero_shot(c, { "east", "north" }, opts)
    local background = 2 * -1.4 / math.sqrt(2) + math.log(3)
    assert.near(sigmoid(2 * 0.8 - background), c:concept("north"):column():get(3), 1e-5)
    mr.concepts.zero_shot(c, { "east", "north" }, tables.merge(opts, { exclusive = true }))
    assert.near(sigmoid(2 * 0.8 - 2 * 0.6), c:concept("north"):column():get(3), 1e-5)
    assert.equal(2, #c:concept("north"))
  end)

  it("refuse what cannot work", function()
    local c <close> = imported()
    local function refuses(text, names, opts)
      opts = tables.merge({ feature = "mine", embed = embed }, opts)
      support.raises(text, mr.concepts.zero_shot, c, names, opts)
    end
    refuses("2 finite numbers", { "east" }, { embed = string.upper })
    refuses("given twice", { "east", "east" })
    refuses("with {}", { "east" }, { prompts = { "a photo" } })
    refuses("from 2", { "east" }, { exclusive = true })
    mr.concepts.black_and_white(c, "east")
    refuses("already has a concept 'east'", { "east" })
    support.raises("moonreel model add clip", mr.concepts.zero_shot, c, { "north" })
    support.raises("give a function", mr.search.embedding, c, "east", { feature = "mine" })
  end)
end)

describe("a collection with a model", function()
  onnx.with_runtime(function()
    local moonreel = models.isolate()

    it("is searched by free text and by example, from the command", function()
      local path, pictures = support.path("c.reel"), models.pictures()
      mr.models.add(models.clip())
      assert.matches("unknown model", select(2, moonreel("index", path, pictures, "--model", "x")))
      assert.is_nil(files.kind(path))
      moonreel("index", path, pictures, "--preset", "fast", "--model", "colours")
      local output, said = moonreel("search", path, "something GREEN 😀", "--top", "1")
      assert.matches("green.jpg", output)
      assert.matches("searched embedding (colours)", said, 1, true)
      local names = support.write("names.txt", "\u{FEFF}red\r\n\r\n green \r\n")
      assert.equal(0, select(3, moonreel("model", "concepts", path, "blue", "--names", names)))
      local c <close> = mr.open(path)
      assert.is_true(#c:features() > 1)
      assert.equal("green.jpg", best(c, c:concept("green")))
      local example = support.write("new.jpg", media.jpeg(models.plain { 40, 60, 200 }))
      assert.equal("blue.jpg", best(c, c:like(example)))
      assert.equal("blue.jpg", best(c, mr.search.model_vectors(c, { examples = { example } })))
    end)

    it("scores a shot by its best frame, whatever the threads", function()
      mr.models.add(models.clip())
      local folder, recipe = footage.folder(), { name = "e", kind = "model", model = "colours" }
      local function embedded(threads)
        return support.with_threads(threads, function()
          local opts = { features = { recipe }, extra_frames = 4, whole = true }
          return (footage.collection(folder, opts))
        end)
      end
      local c <close> = embedded(1)
      local other <close> = embedded(3)
      local rows, positions = c:feature("e"):blocks()()
      assert.is_true(rows:rows() > #c and c:feature("e"):rows() == other:feature("e"):rows())
      local text, expected = mr.models.load("colours"):embed_texts({ "red" }):values(), {}
      for row, values in ipairs(rows:totable()) do
        local cosine = values[1] * text[1] + values[2] * text[2] + values[3] * text[3]
        expected[positions:get(row)] = math.max(expected[positions:get(row)] or -1, cosine)
      end
      support.assert_close(expected, mr.search.embedding(c, "red"):column(), 1e-5)
    end)

    it("carries zero-shot concepts to new shots and, as a lexicon, to other collections", function()
      mr.models.add(models.clip())
      local c <close> = indexed("colours")
      local other <close> = indexed()
      mr.concepts.zero_shot(c, { "red", "blue" })
      c:index(support.write("crimson.jpg", media.jpeg(models.plain { 255, 90, 90 })))
      assert.equal("crimson.jpg", best(c, c:concept("red")))
      local lexicon = support.path("colours.lexicon")
      c:export_lexicon(lexicon)
      other:import_lexicon(lexicon)
      assert.equal("blue.jpg", best(other, other:concept("blue")))
    end)

    it("gains a classifier's classes as concepts, beside its own", function()
      mr.models.add(models.classifier())
      local c <close> = indexed()
      mr.concepts.black_and_white(c, "green")
      c:index(nil, { model = "sorter" })
      c:index(nil)
      assert.same({ "sorter", "colour", "sorter" }, tables.pluck(c:concepts(), "method"))
      assert.equal(2, #c:detector_sets())
      local x = c:feature("sorter"):rows():row(3)
      local softmax = math.exp(x[1]) / (math.exp(x[1]) + math.exp(x[2]) + math.exp(x[3]))
      assert.near(softmax, c:concept("red"):column():get(3), 1e-5)
      assert.equal("red.jpg", best(c, c:search("red")))
    end)

    it("never mixes in other weights, and searches on without the model", function()
      mr.models.add(models.clip())
      local c <close> = indexed("colours")
      mr.concepts.zero_shot(c, { "red" })
      mr.models.remove("colours")
      local changed = tables.merge(models.PREPROCESSOR, { image_mean = 0.4 })
      mr.models.add(models.clip { ["preprocessor_config.json"] = changed })
      support.raises("as it was when", c.index, c, models.pictures())
      local said, found = support.logged(function()
        return c:search("red")
      end)
      assert.matches("searching without 'colours'", said)
      assert.equal("red.jpg", best(c, found))
      mr.models.add(models.clip(), { name = "again" })
      c:index(nil)
      assert.equal(6, #mr.search.embedding(c, "red"))
    end)
  end)
end)
