-- Features of the kind "words": local descriptors, a codebook and a spatial pyramid.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local sampling = require("moonreel.describe.sampling")
local tables = require("moonreel.util.tables")

-- Loaded on first use: checking a recipe needs neither.
local modules = tables.lazy({
  describe = "moonreel.native.describe",
  codebook = "moonreel.codebook",
}, "module")

local words = { sample_frames = 400 }

local SAMPLES_PER_WORD, MOST_LEVELS = 25, 8
local FRAMES_PER_THREAD = 2 -- a frame's descriptors take megabytes

local RULES = tables.merge(require("moonreel.index.kinds.common"), {
  sampler = { "string", default = "dense" },
  words = { "integer", default = 4096, min = 1, max = 4096 * 4 },
  assignment = { "string", default = "soft", choices = { "soft", "hard" } },
  pyramid = { "table", default = { { 1, 1 }, { 2, 2 }, { 1, 3 } } },
  seed = { "integer", default = 1 },
})

---@param where string
---@param pyramid table
---@return integer[][]
local function check_pyramid(where, pyramid)
  local parts = { "integer", min = 1, max = 8, required = true }
  if #pyramid == 0 or #pyramid > MOST_LEVELS then
    errors.fail("%s: pyramid must list 1 to %d levels of { across, down }", where, MOST_LEVELS)
  end
  return tables.map(pyramid, function(level)
    options.value(where, "each level of pyramid", level, { "table" })
    return {
      options.value(where, "the regions across a pyramid level", level[1], parts),
      options.value(where, "the regions down a pyramid level", level[2], parts),
    }
  end)
end

---@param recipe table
---@return table
function words.check(recipe)
  local where = ("feature '%s'"):format(recipe.name)
  local checked = sampling.check(where, recipe.sampler or "dense", recipe, RULES)
  checked.pyramid = check_pyramid(where, checked.pyramid)
  return checked
end

---Describes a few images at a time, and gathers what `use` makes of each recipe's results.
---@param recipes table[]
---@param images moonreel.Image[]
---@param use fun(index: integer, found: moonreel.LocalResult): moonreel.Matrix
---@return moonreel.Matrix[]
local function in_batches(recipes, images, use)
  local size = FRAMES_PER_THREAD * base.threads()
  local parts = tables.map(recipes, function()
    return {}
  end)
  for first = 1, #images, size do
    local batch = table.move(images, first, first + size - 1, 1, {})
    for index, found in ipairs(modules.describe.local_descriptors(batch, recipes)) do
      table.insert(parts[index], use(index, found))
    end
  end
  return tables.map(parts, function(rows)
    return base.stack(rows)
  end)
end

---@param recipes table[]
---@param images moonreel.Image[]
---@return table[]
function words.learn(recipes, images)
  local randoms = tables.map(recipes, function(recipe)
    return base.random(recipe.seed)
  end)
  local samples = in_batches(recipes, images, function(index, found)
    local share = math.ceil(SAMPLES_PER_WORD * recipes[index].words / #images)
    return base.stack(tables.map(found.descriptors, function(descriptors)
      local count = descriptors:rows()
      if count <= share then return descriptors end
      return descriptors:take(randoms[index]:sample(count, share))
    end))
  end)
  return tables.map(recipes, function(recipe, index)
    local signed = recipe.descriptor == "surf"
    local opts = { words = recipe.words, seed = recipe.seed, signed = signed }
    -- Flat pictures have no corners. They get the one word that describes a flat patch.
    local sample = samples[index]
    if sample:rows() == 0 then sample = base.filled(1, sample:cols(), 0, "u8") end
    return modules.codebook.learn(sample, opts)
  end)
end

---@param recipe table
---@param assets table
---@return { dims: integer, type: string, kernel: string }
function words.layout(recipe, assets)
  local regions = modules.codebook.cells(recipe.pyramid)
  return { dims = regions * #modules.codebook.open(assets), type = "root8", kernel = "chi2" }
end

---@param features { recipe: table, assets: table }[]
---@return fun(images: moonreel.Image[]): moonreel.Matrix[]
function words.encoder(features)
  local recipes = tables.pluck(features, "recipe")
  local codebooks = tables.map(features, function(feature)
    return modules.codebook.open(feature.assets)
  end)
  return function(images)
    return in_batches(recipes, images, function(index, found)
      local recipe = recipes[index]
      local opts = { assignment = recipe.assignment, pyramid = recipe.pyramid, type = "root8" }
      return codebooks[index]:encode(found.descriptors, found.points, opts)
    end)
  end
end

return words
