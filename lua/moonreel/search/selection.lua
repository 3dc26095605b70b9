-- Query-to-concept selection: which detectors answer a topic, with what weight, and why.
local concept_scores = require("moonreel.search.concept_scores")
local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local naming = require("moonreel.search.naming")
local options = require("moonreel.util.options")
local pool_rows = require("moonreel.search.pool")
local query = require("moonreel.search.query")
local tables = require("moonreel.util.tables")

local selection = {}

---What a topic says about one concept.
---@class moonreel.Evidence
---@field name string
---@field prior number Its mean score in the collection.
---@field information number -log2(prior).
---@field mean? number Its mean score on the topic's examples.
---@field coverage number The share of its name that the text has, synonyms included.
---@field words? string Those words of the text.

---@class moonreel.Selected
---@field name string
---@field weight? number From 0 to 1 (default 1): the concept's factor is 1 - weight + weight * score.
---@field why? string

---@alias moonreel.ChosenConcept string|moonreel.Selected
---@alias moonreel.Selector fun(evidence: moonreel.Evidence[], topic: table, params: table): moonreel.ChosenConcept[]

---@class moonreel.SelectionOptions
---@field selector? "threshold"|"weighted"|moonreel.Selector Default "threshold".
---@field threshold? number The mean score on the examples that selects a concept (default 0.5).
---@field information? number The bits that a named concept needs (default 1).
---@field most? integer Concepts that `weighted` selects at most (default 5).

local OPTIONS = {
  selector = { "string|function", default = "threshold" },
  threshold = { "number", default = 0.5, min = 0 },
  information = { "number", default = 1, min = 0 },
  most = { "integer", default = 5, min = 1 },
}

local NEARLY_CERTAIN, RAREST = 0.95, 1e-6

---@param c moonreel.Collection
---@param topic table
---@param all boolean Also of concepts that the topic says nothing about, which takes a read of each.
---@return moonreel.Evidence[]
local function gather(c, topic, all)
  local names, evidence = concept_scores.names(c), {}
  if #names == 0 then return {} end
  local named = naming(topic.text, names)
  local means = #topic.examples > 0
      and pool_rows(concept_scores.of_examples(c, topic.examples), "mean"):values()
    or {}
  for index, name in ipairs(names) do
    local mean = means[index] == means[index] and means[index] or nil
    if all or mean or named[name] then
      local prior = concept_scores.prior(c, name)
      prior = prior > RAREST and math.min(prior, 1 - RAREST) or RAREST
      local about = { name = name, prior = prior, information = -math.log(prior, 2), mean = mean }
      evidence[#evidence + 1] = tables.merge(about, named[name] or { coverage = 0 })
    end
  end
  return evidence
end

---@param concept moonreel.Evidence
---@param by_name boolean
---@param by_examples boolean
---@return string
local function reason(concept, by_name, by_examples)
  local reasons = {}
  if by_name then
    local how = concept.coverage < 1 and "partly named" or "named"
    reasons[1] = ("%s by '%s'"):format(how, concept.words)
  end
  if by_examples then reasons[#reasons + 1] = ("%.2f on the examples"):format(concept.mean) end
  return table.concat(reasons, ", ")
end

---@param evidence moonreel.Evidence[]
---@param merit fun(concept: moonreel.Evidence): number
---@return moonreel.Evidence[] best Those of positive merit, the best first.
local function best_by(evidence, merit)
  local best = tables.filter(evidence, function(concept)
    return merit(concept) > 0
  end)
  table.sort(best, function(a, b)
    return merit(a) > merit(b) or merit(a) == merit(b) and a.name < b.name
  end)
  return best
end

---@type table<string, moonreel.Selector>
selection.selectors = {}

-- MediaMill's rule. Where it selects nothing, the one concept that comes nearest stands in.
function selection.selectors.threshold(evidence, topic, params)
  local selected = {}
  for _, concept in ipairs(evidence) do
    local named = concept.coverage == 1 and concept.information >= params.information
    local seen = (concept.mean or -1) >= params.threshold
    if named or seen then
      selected[#selected + 1] = { name = concept.name, why = reason(concept, named, seen) }
    end
  end
  if #selected > 0 or #topic.concepts > 0 then return selected end
  local nearest = best_by(evidence, function(concept)
    return concept.coverage + (concept.mean and concept.mean - concept.prior or 0)
  end)[1]
  local why = nearest and reason(nearest, nearest.coverage > 0, nearest.mean ~= nil)
  return { nearest and { name = nearest.name, why = why } }
end

---The chance that a relevant shot shows the concept. Examples overrule a partial name.
---@param concept moonreel.Evidence
---@return number
local function chance_if_relevant(concept)
  local by_name = concept.prior + (1 - concept.prior) * concept.coverage ^ 2
  local chance = concept.coverage == 1 and 1 or concept.mean or by_name
  return math.min(chance, 1 - (1 - NEARLY_CERTAIN) * (1 - concept.prior))
end

-- With m that chance and p the prior, a shot that scores s has its odds of relevance multiplied by
-- s m / p + (1 - s) (1 - m) / (1 - p). So a concept that relevant shots often lack cannot veto one.
function selection.selectors.weighted(evidence, _, params)
  local best = best_by(evidence, function(concept)
    local chance = chance_if_relevant(concept)
    return chance * math.log(math.max(chance, RAREST) / concept.prior)
  end)
  return tables.map(table.move(best, 1, params.most, 1, {}), function(concept)
    local chance, prior = chance_if_relevant(concept), concept.prior
    local named = concept.coverage == 1 or not concept.mean
    return {
      name = concept.name,
      weight = 1 - (1 - chance) / (1 - prior) * prior / chance,
      why = reason(concept, named, not named),
    }
  end)
end

local Selection = {}

function Selection:__tostring()
  local rows = { { "concept", "weight", "why" } }
  for index, concept in ipairs(self) do
    rows[index + 1] = { concept.name, ("%.3f"):format(concept.weight), concept.why }
  end
  return #self > 0 and format.table(rows) or "no concept was selected"
end

local SELECTED = {
  name = { "string", required = true },
  weight = { "number", default = 1, min = 0, max = 1 },
  why = { "string", default = "chosen by the selector" },
}

---The concepts that answer a topic, as a list that prints as a table.
---@param c moonreel.Collection
---@param topic string|moonreel.Query
---@param opts? moonreel.SelectionOptions
---@return moonreel.Selected[]
function selection.select(c, topic, opts)
  options.expect("select_concepts", "the collection", c, "Collection")
  local asked, params = query.complete(topic), options.check("select_concepts", opts, OPTIONS)
  local selector = type(params.selector) == "function" and params.selector
    or errors.lookup("selector", params.selector, selection.selectors)
  local wanted = tables.map(asked.concepts, function(name)
    return { name = name, why = "asked for" }
  end)
  local chosen = selector(gather(c, asked, selector == params.selector), asked, params)
  options.value("select_concepts", "a selector's result", chosen, { "table", required = true })
  local selected, seen = {}, {}
  for _, given in ipairs(tables.extend(wanted, chosen)) do
    local concept = options.check(
      "select_concepts",
      type(given) == "table" and given or { name = given },
      SELECTED
    )
    if not seen[concept.name] then selected[#selected + 1] = concept end
    seen[concept.name] = true
  end
  return setmetatable(selected, Selection)
end

---The product of the selected concepts' factors.
---@param c moonreel.Collection
---@param selected moonreel.Selected[]
---@return moonreel.Scores
function selection.combine(c, selected)
  local product
  for _, concept in ipairs(selected) do
    local factor, weight = c:concept(concept.name), concept.weight or 1
    if weight < 1 then factor = factor * weight + (1 - weight) end
    product = product and product * factor or factor
  end
  return product or query.nothing(c)
end

return selection
