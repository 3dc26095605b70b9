-- Normalisations by name, applied to all the sources of a fusion.
local errors = require("moonreel.util.errors")
local options = require("moonreel.util.options")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

local norms = {}

---Borda points. Of n candidates, a source's best gets n, its next n - 1, and so on; those that it
---does not list share the remaining points equally.
---@param sources moonreel.Scores[]
---@return moonreel.Scores[] points
---@return integer candidates
function norms.borda_points(sources)
  sources = scores.align(sources)
  local listed = scores.count(sources):present()
  return tables.map(sources, function(source)
    local shared = listed * ((#listed - #source + 1) / 2)
    return (#listed + 1 - source:ranks()):max(shared)
  end),
    #listed
end

---@param method fun(source: moonreel.Scores): moonreel.Scores
---@return fun(sources: moonreel.Scores[]): moonreel.Scores[]
local function each(method)
  return function(sources)
    return tables.map(sources, function(source)
      return method(source)
    end)
  end
end

local Scores = scores.methods
local BY_NAME = {
  raw = each(function(source)
    return source
  end),
  minmax = each(Scores.minmax),
  minmax_inverted = each(function(source)
    return (-source):minmax()
  end),
  zscore = each(Scores.zscore),
  sigmoid = each(Scores.sigmoid),
  max = each(Scores.maxnorm),
  sum = each(Scores.sumnorm),
  rank = each(Scores.ranknorm),
  borda = function(sources)
    local points, candidates = norms.borda_points(sources)
    return tables.map(points, function(source)
      return source / math.max(candidates, 1)
    end)
  end,
}
-- The names that IBM's paper and ranx use.
BY_NAME.range, BY_NAME["min-max"], BY_NAME.none = BY_NAME.minmax, BY_NAME.minmax, BY_NAME.raw
BY_NAME.statistical, BY_NAME.zmuv = BY_NAME.zscore, BY_NAME.zscore
BY_NAME["min-max-inverted"] = BY_NAME.minmax_inverted

norms.names = tables.keys(BY_NAME)

---Normalises each source.
---@param sources moonreel.Scores[]
---@param norm string|fun(source: moonreel.Scores): moonreel.Scores A name such as "minmax".
---@return moonreel.Scores[]
function norms.normalise(sources, norm)
  options.expect("normalise", "the sources", sources, "Scores[]")
  local apply = type(norm) == "function" and each(norm) or errors.lookup("norm", norm, BY_NAME)
  return apply(sources)
end

return norms
