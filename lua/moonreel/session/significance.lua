-- The concepts and words that set some shots apart from the collection.
local concept_scores = require("moonreel.search.concept_scores")
local lists = require("moonreel.session.lists")
local pool_rows = require("moonreel.search.pool")
local speech = require("moonreel.text.speech")
local tables = require("moonreel.util.tables")

local significance = {}

local LEAST_DEVIATIONS, RAREST = 3, 1e-6

---The first `count` by descending score, and then by name.
---@param found {name: string, score: number}[]
---@param count integer
---@return table[]
function significance.best(found, count)
  table.sort(found, function(a, b)
    return a.score > b.score or a.score == b.score and a.name < b.name
  end)
  return table.move(found, 1, count, 1, {})
end

---Concepts whose mean score here lies three standard errors above their mean in the collection,
---p. Scores in [0, 1] have a variance of p (1 - p) at most, so the test errs on the safe side.
---@param c moonreel.Collection
---@param ids string[]
---@param count integer
---@return {name: string, mean: number, prior: number, score: number}[]
function significance.concepts(c, ids, count)
  local names, found = concept_scores.names(c), {}
  if #names == 0 or #ids == 0 then return {} end
  local means = pool_rows(concept_scores.of_shots(c, lists.positions(c, ids)), "mean"):values()
  for column, name in ipairs(names) do
    local mean, prior = means[column], concept_scores.prior(c, name)
    local deviations = (mean - prior) / math.sqrt(math.max(prior * (1 - prior), RAREST) / #ids)
    if deviations >= LEAST_DEVIATIONS then
      found[#found + 1] = { name = name, mean = mean, prior = prior, score = deviations }
    end
  end
  return significance.best(found, count)
end

---Words by their offer weight. A word of a single shot says nothing about a list.
---@param c moonreel.Collection
---@param ids string[]
---@param count integer
---@param without? string A text whose words are left out.
---@return {name: string, count: integer, score: number}[]
function significance.words(c, ids, count, without)
  if #ids == 0 or not next(speech.indexes(c)) then return {} end
  local opts = { top = 2 * count, from = #ids, without = without }
  local found = {}
  for _, word in ipairs(c:text_index():significant(lists.mask(c, ids), opts)) do
    local repeated = word.count > 1 and #found < count
    found[#found + 1] = repeated and { name = word.word, count = word.count, score = word.score }
      or nil
  end
  return found
end

local NAMED_CONCEPTS, NAMED_WORDS = 2, 2

---A short name for these shots, such as `beach, boat; "sand"`, if anything sets them apart.
---@param c moonreel.Collection
---@param ids string[]
---@return string?
function significance.label(c, ids)
  local concepts = tables.pluck(significance.concepts(c, ids, NAMED_CONCEPTS), "name")
  local words = tables.map(significance.words(c, ids, NAMED_WORDS), function(word)
    return '"' .. word.name .. '"'
  end)
  local parts = {}
  for _, names in ipairs { concepts, words } do
    parts[#parts + 1] = names[1] and table.concat(names, ", ")
  end
  return parts[1] and table.concat(parts, "; ")
end

return significance
