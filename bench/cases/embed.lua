-- Photographs to stored embeddings: `index` into a new collection, with its thumbnails and
-- catalogue, beside Pillow, ONNX Runtime's Python package of the same version, and numpy.save. Both
-- have the model loaded. The peer gives each thread its own batches, as moonreel does, and
-- lets libjpeg shrink while it decodes.
--
-- The model is the one that MOONREEL_MODEL names. Without that it is a convolutional network of
-- ResNet-18's cost with random weights, so that nothing is downloaded.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local learn = require("moonreel.native.learn")
local mr = require("moonreel")
local onnx = require("spec.support.onnx")
local unit = require("moonreel.native.models").unit

local PICTURES = os.getenv("MOONREEL_MODEL") and 32 or 128 -- transformers are far slower
local SIZES = { "640x480", "1920x1080" }
local CHANNELS = { 3, 32, 64, 64, 64, 64, 128, 128, 128, 128, 256, 256, 256, 256 }

local function random_network(folder)
  local parts = { onnx.input("x1", "f32", { "batch", 3, 224, 224 }), onnx.output("image_embeds") }
  for layer = 1, #CHANNELS - 1 do
    local from, to = CHANNELS[layer], CHANNELS[layer + 1]
    local normal, stride = base.random(layer):matrix(to, from * 9, "normal"), from == to and 1 or 2
    local weights = learn.blend({ normal }, { math.sqrt(2 / (from * 9)) }):values()
    local geometry = { strides = { stride, stride }, pads = { 1, 1, 1, 1 } }
    parts[#parts + 1] = onnx.constant("w" .. layer, "f32", { to, from, 3, 3 }, weights)
      .. onnx.node("Conv", { "x" .. layer, "w" .. layer }, "y" .. layer, geometry)
      .. onnx.node("Relu", { "y" .. layer }, "x" .. layer + 1)
  end
  parts[#parts + 1] = onnx.node("GlobalAveragePool", { "x" .. #CHANNELS }, "image_embeds")
  files.make_folder(folder)
  files.write(folder .. "/model.onnx", onnx.model(parts))
  files.write(
    folder .. "/preprocessor_config.json",
    '{"size": 224, "crop_size": 224, "resample": 3, "image_mean": 0.5, "image_std": 0.25}'
  )
  return mr.models.add(folder).name
end

local function write_pictures(folder, size)
  files.make_folder(folder)
  local command = "ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=%s:r=1,noise=alls=8:allf=t"
    .. " -frames:v %d -q:v 4 %s"
  assert(os.execute(command:format(size, PICTURES, format.shell(folder .. "/%02d.jpg"))))
end

return function(compare, scratch)
  if not require("moonreel.models.runtime").find() then
    assert(os.execute(format.shell(files.parent(arg[0]) .. "/../scripts/setup-models")))
  end
  local name, made = os.getenv("MOONREEL_MODEL"), 0
  if not name then
    require("moonreel.models.store").folder = function()
      return scratch .. "/models"
    end
    name = random_network(scratch .. "/random-network")
  end
  local info = mr.models.load(name).info
  for _, size in ipairs(SIZES) do
    local folder = scratch .. "/" .. size
    write_pictures(folder, size)
    compare {
      peer = "Pillow and ONNX Runtime",
      size = ("%d x %s, %s"):format(PICTURES, size, info.name),
      inputs = { folder = folder, model = info },
      rounds = 3,
      ours = function()
        made = made + 1
        local c <close> = mr.open(("%s/%d.reel"):format(scratch, made), { create = true })
        c:index(folder, { features = {}, model = name })
        return c:feature(info.name):rows()
      end,
      agree = function(ours, theirs)
        local cosines = learn.dot_products(unit(ours), unit(theirs))
        for row = 1, PICTURES do
          assert(cosines:get(row, row) >= 0.99, "the embeddings differ")
        end
      end,
    }
  end
end
