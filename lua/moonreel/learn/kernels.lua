-- The kinds of kernel, and how features are grouped into the channels of a kernel library.
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local native = require("moonreel.native.learn")
local tables = require("moonreel.util.tables")

local kernels = {}

local MOST_SHOWN = 8

---@class moonreel.KernelKind
---@field compare fun(a: moonreel.Matrix, b: moonreel.Matrix?, feature?: table): moonreel.Matrix
---@field distance? boolean The kernel is exp(-gamma * compare); otherwise it is `compare` itself.
---@field given? boolean A row already holds the comparisons with every training example.

---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@return moonreel.Matrix
local function chi2(a, b)
  local type = a:type() == "root8" and (b or a):type() == "root8" and "root8" or "f32"
  return require("moonreel.codebook").chi2(a:astype(type), b and b:astype(type))
end

---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@return moonreel.Matrix
local function as_given(a, b)
  if a:cols() ~= (b or a):rows() then
    local problem =
      "a precomputed matrix needs a column for each of the %d training examples, not %d"
    errors.fail(problem, (b or a):rows(), a:cols())
  end
  return a:astype("f32")
end

---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@param feature {coordinates: integer}
---@return moonreel.Matrix
local function emd(a, b, feature)
  return native.emd(a, b, feature.coordinates)
end

---@type table<string, moonreel.KernelKind>
kernels.kinds = {
  linear = { compare = native.dot_products },
  rbf = { compare = native.squared_distances, distance = true },
  chi2 = { compare = chi2, distance = true },
  intersection = { compare = native.intersections },
  emd = { compare = emd, distance = true },
  precomputed = { compare = as_given, given = true },
  distances = { compare = as_given, given = true, distance = true },
}

---@param name string
---@return moonreel.KernelKind
function kernels.kind(name)
  return errors.lookup("kernel", name, kernels.kinds)
end

---The factor that makes the mean distance, or the mean self-similarity, 1.
---@param kind moonreel.KernelKind
---@param square moonreel.Matrix The training examples compared with each other.
---@return number
function kernels.scale(kind, square)
  local count, total = square:rows(), 0
  local means = kind.distance and native.product(square, base.filled(count, 1, 1 / count)):values()
  for i = 1, count do
    total = total + (means and means[i] or square:get(i, i))
  end
  return total > 1e-30 and count / total or 1
end

---Features whose scaled comparisons are averaged into one matrix.
---@class moonreel.Channel
---@field name string
---@field distance boolean
---@field weight number Its share in the kernel that combines all channels.
---@field members {name: string, weight: number}[] Their weights sum to 1.

---Groups features by their `channel`, which by default is their own name.
---@param features moonreel.LearningFeature[]
---@param only_name? string Puts them into as few channels as possible, all of this name.
---@return moonreel.Channel[]
function kernels.channels(features, only_name)
  local channels, by_key, total = {}, {}, 0
  for _, feature in ipairs(features) do
    local name = only_name or feature.channel or feature.name
    local distance = kernels.kind(feature.kernel).distance or false
    local key = tostring(distance) .. name
    if not by_key[key] then
      by_key[key] = { name = name, distance = distance, weight = 0, members = {} }
      channels[#channels + 1] = by_key[key]
    end
    table.insert(by_key[key].members, { name = feature.name, weight = feature.weight })
    by_key[key].weight, total = by_key[key].weight + feature.weight, total + feature.weight
  end
  for _, channel in ipairs(channels) do
    for _, member in ipairs(channel.members) do
      member.weight = member.weight / channel.weight
    end
    channel.weight = channel.weight / total
  end
  return channels
end

---One kernel of a library: exp(-gamma * the weighted mean of its channels' distances).
---Channels of similarities are added to that.
---@class moonreel.KernelSpec
---@field channel? integer One channel alone.
---@field channels? integer[] Several channels. With neither field, all of them.
---@field gamma? number In units of 1 / mean distance (default 1).

---The numbers of the channels that a kernel uses.
---@param spec moonreel.KernelSpec
---@param channels moonreel.Channel[]
---@return integer[]
function kernels.used(spec, channels)
  return spec.channels or spec.channel and { spec.channel } or tables.keys(channels)
end

---The heaviest kernels of a library, for the user.
---@param names string[]
---@param weights number[]
---@return string
function kernels.describe_weights(names, weights)
  local order, words = tables.keys(weights), {}
  table.sort(order, function(a, b)
    return weights[a] > weights[b] or weights[a] == weights[b] and a < b
  end)
  for place = 1, math.min(#order, MOST_SHOWN) do
    words[place] = ("%s %.2f"):format(names[order[place]], weights[order[place]])
  end
  if #order > #words then words[#words + 1] = ("%d more"):format(#order - #words) end
  return table.concat(words, ", ")
end

return kernels
