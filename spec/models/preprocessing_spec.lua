local preprocessing = require("moonreel.models.preprocessing")
local support = require("spec.support")

local function shape(config, timm)
  local how = preprocessing(config, timm)
  local scaled = how.short_side or how.scaled_width .. "x" .. how.scaled_height
  return ("%s to %dx%d, %s"):format(scaled, how.width, how.height, how.resampling)
end

describe("a model's preprocessing", function()
  it("follows each form of configuration", function()
    local square = { width = 224, height = 224 }
    for expected, config in pairs {
      ["224 to 224x224, bicubic"] = { size = 224, crop_size = 224, resample = 3 },
      ["256 to 224x224, bilinear"] = { size = { shortest_edge = 256 }, crop_size = square },
      ["256 to 224x224, bicubic"] = { size = 224, crop_pct = 0.875, resample = 3 },
      ["384x384 to 384x384, bilinear"] = { size = { shortest_edge = 384 }, crop_pct = 0.875 },
      ["224x224 to 224x224, bilinear"] = { size = 224, crop_size = 200, do_center_crop = false },
      ["300x200 to 300x200, bilinear"] = { size = { width = 300, height = 200 } },
      ["256x256 to 224x224, bilinear"] = {
        feature_extractor_type = "DeiTFeatureExtractor",
        size = 256,
        crop_size = 224,
      },
    } do
      assert.equal(expected, shape(config))
    end
    local timm = { input_size = { 3, 224, 224 }, crop_pct = 0.95, interpolation = "bicubic" }
    assert.equal("235 to 224x224, bicubic", shape(nil, timm))
  end)

  it("rescales, then standardises", function()
    local how = preprocessing { size = 8, image_mean = { 0.5, 0.25, 0 }, image_std = 0.5 }
    support.assert_close({ 2 / 255, 2 / 255, 2 / 255 }, how.gain, 1e-12)
    support.assert_close({ -1, -0.5, 0 }, how.offset, 1e-12)
    assert.same({ 1, 1, 1 }, preprocessing({ size = 8, do_rescale = false }).gain)
  end)

  it("guesses nothing", function()
    support.raises("no preprocessor_config.json", preprocessing)
    support.raises("size is required", preprocessing, {})
    support.raises("image_mean is required", preprocessing, { size = 8, do_normalize = true })
    support.raises("image_std must be", preprocessing, { size = 8, image_mean = 0, image_std = 0 })
    support.raises("larger than size", preprocessing, { size = 8, crop_size = 9 })
  end)
end)
