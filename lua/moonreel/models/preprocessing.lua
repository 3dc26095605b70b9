-- Reads how a model wants its pictures from its own configuration: Transformers' or timm's.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")

local FILE = "preprocessor_config.json"
local SIDE = { "integer", required = true, min = 1, max = 1600 }
local PILLOW_BILINEAR, PILLOW_BICUBIC = 2, 3
local CONVNEXT_SQUEEZES_FROM = 384

---timm's `pretrained_cfg` in the terms of Transformers.
---@param timm table
---@return table
local function from_timm(timm)
  local side = options.value("config.json", "input_size", (timm.input_size or {})[2], SIDE)
  return {
    size = { shortest_edge = math.floor(side / (timm.crop_pct or 1)) },
    crop_size = side,
    resample = timm.interpolation == "bilinear" and PILLOW_BILINEAR or PILLOW_BICUBIC,
    image_mean = timm.mean,
    image_std = timm.std,
  }
end

---@param name string
---@param given any
---@return integer width
---@return integer height
local function sides(name, given)
  given = type(given) == "table" and given or { width = given, height = given }
  return options.value(FILE, name, given.width, SIDE), options.value(FILE, name, given.height, SIDE)
end

---@param config table
---@return table
local function geometry(config)
  local kind = tostring(config.image_processor_type or config.feature_extractor_type)
  local size, crops = config.size, config.crop_size and config.do_center_crop ~= false
  -- In older files the size is one number, whose meaning depends on the kind of processor.
  local keeps_shape = (crops or config.crop_pct) and not (kind:find("^DeiT") or kind:find("^Beit"))
  local shortest = type(size) == "table" and size.shortest_edge
    or math.type(size) and keeps_shape and size
    or nil
  local width, height = sides("size", shortest or size)
  local how = { width = width, height = height }
  if crops then
    how.width, how.height = sides("crop_size", config.crop_size)
  end
  if shortest and config.crop_pct and not crops then
    local share = options.value(FILE, "crop_pct", config.crop_pct, { "number", min = 0.5, max = 1 })
    shortest = width < CONVNEXT_SQUEEZES_FROM and math.floor(width / share) or nil
  end
  if shortest then
    how.short_side = math.tointeger(shortest)
  else
    how.scaled_width, how.scaled_height = width, height
  end
  if math.max(how.width, how.height) > (how.short_side or math.max(width, height)) then
    errors.fail("%s: crop_size is larger than size", FILE)
  end
  return how
end

---@param name string
---@param given any
---@param least number
---@return number[]
local function channels(name, given, least)
  return tables.map({ 1, 2, 3 }, function(channel)
    local rule = { "number", required = true, min = least, max = 1e6 }
    if type(given) == "table" then return options.value(FILE, name, given[channel], rule) end
    return options.value(FILE, name, given, rule)
  end)
end

---@param given? table From preprocessor_config.json.
---@param timm? table
---@return moonreel.Preprocessing
return function(given, timm)
  local config = given
    or type(timm) == "table" and from_timm(timm)
    or error(("there is no %s; doc/models.md shows how to write one"):format(FILE), 0)
  if config.rescale_offset or config.include_top or config.do_pad then
    errors.fail("%s: rescale_offset, include_top and do_pad are not supported", FILE)
  end
  local how, plain = geometry(config), config.do_normalize == false
  local factor = options.value(FILE, "rescale_factor", config.rescale_factor, { "number" })
  factor = config.do_rescale == false and 1 or factor or 1 / 255
  plain = plain or not (config.do_normalize or config.image_mean)
  local mean = channels("image_mean", plain and 0 or config.image_mean, -1e6)
  local deviation = channels("image_std", plain and 1 or config.image_std, 1e-6)
  how.gain, how.offset = {}, {}
  for channel = 1, 3 do
    how.gain[channel] = factor / deviation[channel]
    how.offset[channel] = -mean[channel] / deviation[channel]
  end
  how.resampling = (config.resample or PILLOW_BILINEAR) == PILLOW_BILINEAR and "bilinear"
    or "bicubic"
  how.blue_first = config.do_flip_channel_order == true
  return how
end
