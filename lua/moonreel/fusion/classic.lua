-- The fusion rules that need no training. As published, an absent item adds nothing to a sum.
local norms = require("moonreel.fusion.norms")
local parameters = require("moonreel.fusion.parameters")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

local sum, count, map = scores.sum, scores.count, tables.map

---@alias moonreel.Rule fun(sources: moonreel.Scores[], params?: table): moonreel.Scores

---@type table<string, moonreel.Rule>
local rules = {}

local function weighted(sources, p)
  local weights = parameters.weights(sources, p.weights)
  return map(sources, function(source, index)
    return weights[index] * source
  end)
end

---The sum over the sources of a function of the rank.
local function sum_by_rank(sources, points)
  return sum(map(sources, function(source)
    return points(source:ranks())
  end))
end

local function inverse_square(rank)
  return 1 / (rank * rank)
end

---The sum of the scores.
function rules.combsum(sources)
  return sum(sources)
end

---The sum, times the number of sources that list the item.
function rules.combmnz(sources)
  return sum(sources) * count(sources)
end

---The sum, times the number of sources that list the item to the power `gamma`.
function rules.combgmnz(sources, p)
  return sum(sources) * count(sources) ^ p.gamma
end

---The mean over the sources that list the item.
function rules.combanz(sources)
  return sum(sources) / count(sources)
end

---The highest score.
function rules.combmax(sources)
  return scores.highest(sources)
end

---The lowest score among the sources that list the item.
function rules.combmin(sources)
  return scores.lowest(sources)
end

---The median over the sources that list the item.
function rules.combmed(sources)
  return scores.median(sources)
end

---The sum of the scores times their `weights`.
function rules.wsum(sources, p)
  return sum(weighted(sources, p))
end

---The sum of the scores, times the sum of the `weights` of the sources that list the item.
function rules.wmnz(sources, p)
  return sum(sources) * rules.wsum(map(sources, scores.methods.present), p)
end

---The weighted sum, times the square root of the number of sources that list the item.
function rules.mixed(sources, p)
  return rules.wsum(sources, p) * count(sources) ^ 0.5
end

---The mean over all sources, with absence as in `+`.
function rules.average(sources)
  return rules.weighted_average(sources, {})
end

---The mean under `weights`, with absence as in `+`.
function rules.weighted_average(sources, p)
  ---@type any, number
  local total, total_weight = 0, 0
  for index, weight in ipairs(parameters.weights(sources, p.weights)) do
    total, total_weight = total + weight * sources[index], total_weight + weight
  end
  return total / (total_weight ~= 0 and total_weight or 1)
end

---The product, for the items that every source lists.
function rules.product(sources)
  local product = sources[1]
  for index = 2, #sources do
    product = product * sources[index]
  end
  return product
end

---Reciprocal rank fusion: the sum of 1 / (k + rank).
function rules.rrf(sources, p)
  return sum_by_rank(sources, function(rank)
    return 1 / (p.k + rank)
  end)
end

---Inverse square rank: the sum of 1 / rank^2, times the number of sources that list the item.
function rules.isr(sources)
  return sum_by_rank(sources, inverse_square) * count(sources)
end

---The sum of 1 / rank^2, times the logarithm of the number of sources that list the item.
function rules.log_isr(sources)
  return rules.logn_isr(sources, { sigma = 0 })
end

---Like `log_isr`, with `sigma` added to the number so that a lone listing still counts.
function rules.logn_isr(sources, p)
  return sum_by_rank(sources, inverse_square) * (count(sources) + p.sigma):log()
end

---Rank-biased centroids: the sum of (1 - phi) phi^(rank - 1).
function rules.rbc(sources, p)
  return sum_by_rank(sources, function(rank)
    return (1 - p.phi) * p.phi ^ (rank - 1)
  end)
end

---The Borda count of lists of `depth` places: the sum of (depth + 1 - rank) / depth.
function rules.borda(sources, p)
  return sum(map(sources, function(source)
    return source:ranknorm(p.depth)
  end))
end

---The Borda count over all candidates, in which a source's unlisted ones share its spare points.
function rules.bordafuse(sources)
  return sum((norms.borda_points(sources)))
end

---`bordafuse` with `weights`.
function rules.w_bordafuse(sources, p)
  return rules.wsum(norms.borda_points(sources), p)
end

---Sorts the items by majority vote between pairs.
function rules.condorcet(sources)
  return rules.w_condorcet(sources, {})
end

---`condorcet` with `weights` for votes.
function rules.w_condorcet(sources, p)
  return scores.majority(sources, parameters.weights(sources, p.weights))
end

local WEIGHTS = { weights = { "table" } }
local ACCEPTED = {
  combgmnz = { gamma = { "number", default = 0.5 } },
  rrf = { k = { "number", min = 0, default = 60 } },
  logn_isr = { sigma = { "number", min = 0, max = 1, default = 0.01 } },
  rbc = { phi = { "number", min = 0, max = 1, default = 0.8 } },
  borda = { depth = { "integer", min = 1, default = 1000 } },
  wsum = WEIGHTS,
  wmnz = WEIGHTS,
  mixed = WEIGHTS,
  weighted_average = WEIGHTS,
  w_bordafuse = WEIGHTS,
  w_condorcet = WEIGHTS,
}

---@type table<string, moonreel.Rule>
local checked = {}
for name, rule in pairs(rules) do
  checked[name] = parameters.checked(name, ACCEPTED[name] or {}, rule)
end
return checked
