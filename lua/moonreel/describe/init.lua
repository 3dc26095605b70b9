-- mr.describe: visual descriptors of one image.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.describe")
local options = require("moonreel.util.options")
local pool = require("moonreel.describe.pool")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

local describe = {}

---@class moonreel.DescriptorOptions
---@field descriptor? "sift"|"opponent-sift"|"c-sift"|"rg-sift"|"rgb-sift"|"surf" Default `sift`.
---@field contrast? number A channel of a patch is flat, and zero, up to this mean gradient (0.05).

---@class moonreel.DenseOptions: moonreel.DescriptorOptions
---@field step? integer Pixels between points (default 6).
---@field cells? integer[] The size in pixels of a descriptor's 4 x 4 cells, for each scale.
---@field smoothing? number The deviation of the blur before SIFT, in cells (default 0.1).

---@class moonreel.HarrisOptions
---@field limit? integer The most points (default 1000).
---@field threshold? number The weakest corner, in grey levels (default 0.5).
---@field oriented? boolean Gives each point the angle of its dominant gradient, instead of 0.

---@param where string
---@param image moonreel.Image
local function check_image(where, image)
  if getmetatable(image) == "moonreel.Image" then return end
  errors.fail("%s: expected an image, such as mr.media.frame(path); got a %s", where, type(image))
end

---@param where string
---@param image moonreel.Image
---@param request table
---@return moonreel.Matrix descriptors
---@return moonreel.Matrix points
local function sample(where, image, request)
  check_image(where, image)
  local result = native.local_descriptors({ image }, { request })[1]
  return result.descriptors[1], result.points[1]
end

---SIFT, a colour variant of it or SURF on a regular grid.
---@param image moonreel.Image
---@param opts? moonreel.DenseOptions
---@return moonreel.Matrix descriptors A `u8` row for each point.
---@return moonreel.Matrix points Rows of x and y (from 0 to 1), scale (pixels) and angle (radians).
function describe.dense(image, opts)
  return sample("describe.dense", image, sampling.check("describe.dense", "dense", opts))
end

---Finds Harris-Laplace points, strongest first.
---@param image moonreel.Image
---@param opts? moonreel.HarrisOptions
---@return moonreel.Matrix points Rows of x and y (from 0 to 1), scale (pixels) and angle (radians).
function describe.harris_laplace(image, opts)
  local where, sampler = "describe.harris_laplace", "harris-laplace"
  local request = options.check(where, opts, sampling.sampler_rules[sampler])
  request.sampler = sampler
  return (select(2, sample(where, image, request)))
end

---Lowe's Gaussian-weighted SIFT, or a colour variant of it, at the given points.
---@param image moonreel.Image
---@param points moonreel.Matrix|number[][] As `harris_laplace` returns them.
---@param opts? moonreel.DescriptorOptions
---@return moonreel.Matrix descriptors A `u8` row for each point.
function describe.at(image, points, opts)
  local request = options.check("describe.at", opts, sampling.descriptor_rules)
  options.value("describe.at", "the points", points, { "userdata|table", required = true })
  local none = type(points) == "table" and #points == 0
  request.sampler, request.points = "given", none and base.filled(0, 4, 0) or base.matrix(points)
  return (sample("describe.at", image, request))
end

---One global descriptor, such as "color-moments", in one layout.
---@param image moonreel.Image
---@param descriptor string
---@param layout? string Such as "grid" (default "global").
---@return moonreel.Matrix values One `f32` row: the layout's regions, one after another.
function describe.global(image, descriptor, layout)
  check_image("describe.global", image)
  local given = { descriptor = descriptor, layout = layout }
  local request = options.check("describe.global", given, pool.rules)
  return native.global_descriptors({ image }, { request })[1]
end

---Many global features at once, sharing the work on pixels.
---@param image moonreel.Image
---@param names? string[] Such as "color-moments-grid" (default: all 104).
---@return table<string, moonreel.Matrix> values By name.
function describe.pool(image, names)
  check_image("describe.pool", image)
  names = options.value("describe.pool", "the names", names, { "table", default = pool.names })
  local requests = tables.map(names, function(name)
    return errors.lookup("global feature", name, pool.by_name)
  end)
  local by_name = {}
  for index, values in ipairs(native.global_descriptors({ image }, requests)) do
    by_name[names[index]] = values
  end
  return by_name
end

return describe
