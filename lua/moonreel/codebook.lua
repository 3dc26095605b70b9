-- mr.codebook: visual words, learnt by k-means, and the histograms that they give.
local base = require("moonreel.native.base")
local device = require("moonreel.device")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.codebook")
local options = require("moonreel.util.options")

local codebook = {}

local PYRAMID = { { 1, 1 }, { 2, 2 }, { 1, 3 } }
local ITERATIONS = 20
local MOST_HELD_OUT = 4096
local FEWEST_PER_WORD = 4

---A learnt codebook as plain data, which can be saved.
---@class moonreel.CodebookData
---@field words moonreel.Matrix A `u8` row for each word.
---@field sigma number The width of soft assignment, in steps of the grid.
---@field signed boolean Whether byte 128, and not 0, stands for zero.

---@class moonreel.CodebookOptions
---@field words? integer The most words (default 4096).
---@field seed? integer Default 1.
---@field iterations? integer Of k-means (default 20).
---@field signed? boolean Whether the descriptors are signed, as SURF is.

---Learns words from a `u8` matrix of descriptors, with at most one word for every four of them.
---@param descriptors moonreel.Matrix
---@param opts? moonreel.CodebookOptions
---@return moonreel.CodebookData
function codebook.learn(descriptors, opts)
  opts = options.check("codebook.learn", opts, {
    words = { "integer", default = 4096, min = 1, max = 65536 },
    seed = { "integer", default = 1 },
    iterations = { "integer", default = ITERATIONS, min = 1, max = 10000 },
    signed = { "boolean", default = false },
  })
  options.expect("codebook.learn", "descriptors", descriptors, "Matrix")
  if descriptors:type() ~= "u8" then
    errors.fail("codebook.learn: expected a matrix of u8, got one of %s", descriptors:type())
  end
  local count = descriptors:rows()
  if count == 0 then errors.fail("codebook.learn: there are no descriptors to learn from") end
  local held_out = base.random(opts.seed, 1):sample(count, math.min(count // 32, MOST_HELD_OUT))
  local size = math.min(opts.words, math.max(1, count // FEWEST_PER_WORD))
  local words = native.kmeans(descriptors, size, opts.iterations, opts.seed, held_out)

  -- Words lie nearer to the descriptors that made them than to others, so those would mislead.
  local unseen = held_out:rows() > 0 and descriptors:take(held_out) or descriptors
  local _, distances = device.reported(words:nearest(unseen))
  local total = 0
  for _, distance in ipairs(distances:values()) do
    total = total + distance
  end
  local radius = math.sqrt(total / unseen:rows())
  return { words = words:matrix(), sigma = radius / 6, signed = opts.signed }
end

---A codebook that is ready to assign descriptors to its words; `#` counts those.
---@class moonreel.Codebook
---@field sigma number
---@field package size integer
---@field package native moonreel.Words
local Codebook = {}
Codebook.__index = Codebook

function Codebook:__len()
  return self.size
end

---Prepares what `codebook.learn` returned for use.
---@param data moonreel.CodebookData
---@return moonreel.Codebook
function codebook.open(data)
  options.value("codebook.open", "the codebook", data, { "table", required = true })
  options.expect("codebook.open", "words", data.words, "Matrix")
  local rule = { "number", required = true, min = 0, max = 1e6 }
  local sigma = options.value("codebook.open", "sigma", data.sigma, rule)
  local book = { native = native.words(data.words), size = data.words:rows(), sigma = sigma }
  return setmetatable(book, Codebook)
end

---The number of cells in a pyramid; a histogram has that many bins for each word.
---@param pyramid? integer[][] Default `{{1, 1}, {2, 2}, {1, 3}}`.
---@return integer
function codebook.cells(pyramid)
  return native.cells(pyramid or PYRAMID)
end

---@class moonreel.EncodeOptions
---@field assignment? "soft"|"hard" Default `soft`.
---@field pyramid? integer[][] Levels as `{columns, rows}` (default `{{1, 1}, {2, 2}, {1, 3}}`).
---@field type? "root8"|"f32" Default `root8`.

local ENCODE_OPTIONS = {
  assignment = { "string", default = "soft", choices = { "soft", "hard" } },
  pyramid = { "table", default = PYRAMID },
  type = { "string", default = "root8", choices = { "root8", "f32" } },
}

---Makes a histogram of words for each frame. A row sums to 1, or to 0 without descriptors.
---@param descriptors moonreel.Matrix[] For each frame, a `u8` row for each descriptor.
---@param points moonreel.Matrix[] For each frame, `f32` rows that start with x and y, from 0 to 1.
---@param opts? moonreel.EncodeOptions
---@return moonreel.Matrix
function Codebook:encode(descriptors, points, opts)
  options.expect("encode", "the descriptors", descriptors, "Matrix[]")
  options.expect("encode", "the points", points, "Matrix[]")
  opts = options.check("encode", opts, ENCODE_OPTIONS)
  local sigma = opts.assignment == "soft" and self.sigma or 0
  return device.reported(self.native:encode(descriptors, points, opts.pyramid, sigma, opts.type))
end

---Each descriptor's nearest word and its squared distance, as `i32` columns. The lower word wins a tie.
---@param descriptors moonreel.Matrix
---@return moonreel.Matrix words
---@return moonreel.Matrix distances
function Codebook:nearest(descriptors)
  return device.reported(self.native:nearest(descriptors))
end

---The chi-square distance, sum (x - y)^2 / (x + y), from each row of `a` to each row of `b`.
---@param a moonreel.Matrix
---@param b? moonreel.Matrix Default `a`.
---@return moonreel.Matrix
function codebook.chi2(a, b)
  return device.reported(native.chi2(a, b))
end

return codebook
