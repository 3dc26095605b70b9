-- Everything that a session knows of one shot, as plain data.
local attributes = require("moonreel.session.attributes")
local concept_scores = require("moonreel.search.concept_scores")
local duplicates = require("moonreel.session.duplicates")
local errors = require("moonreel.util.errors")
local features = require("moonreel.session.features")
local options = require("moonreel.util.options")
local significance = require("moonreel.session.significance")
local tables = require("moonreel.util.tables")
local threads = require("moonreel.session.threads")

local LISTED_CONCEPTS = 8
local THREAD = { "string", default = "query", choices = { "query", "feedback" } }

---@param c moonreel.Collection
---@param shot moonreel.Shot
---@return {name: string, score: number}[]
local function best_concepts(c, shot)
  local names, found = concept_scores.names(c), {}
  if #names == 0 then return {} end
  for column, score in ipairs(concept_scores.of_shots(c, { shot.position }):values()) do
    found[#found + 1] = score == score and { name = names[column], score = score } or nil
  end
  return significance.best(found, LISTED_CONCEPTS)
end

---A query that no longer works has no explanation; its thread says why.
---@param s moonreel.Session
---@param id string
---@param thread string
---@return number? score
---@return table[]? parts
local function explain(s, id, thread)
  local answered, found = errors.try(threads.found, s, thread)
  if not (answered and found and found.scores:get(id)) then return nil end
  local explanation = found.scores:explain(id)
  return explanation.score,
    tables.map(explanation, function(part)
      return { name = part.name, value = part.contribution, score = part.score, rank = part.rank }
    end)
end

---@param s moonreel.Session
---@param id string
---@param thread? string
---@return table
return function(s, id, thread)
  local c = s.collection
  local shot = c:shot(options.value("about", "the shot", id, { "string", required = true }))
  local said, mark = c:said(id), s.now.marks[id]
  local about = {
    mark = mark and mark.as,
    tags = s.now:tags_of(id),
    concepts = best_concepts(c, shot),
    transcript = said ~= "" and said or nil,
    programme = attributes.by_name.programme.groups(s, { id })[1].label,
  }
  about.score, about.explanation = explain(s, id, options.value("about", "thread", thread, THREAD))
  if features.by_strength(c)[1] then
    local cluster = attributes.by_name.cluster.groups(s, { id })[1]
    local copies = math.tointeger(duplicates.mask(c, id):total())
    about.cluster = cluster and tables.merge(cluster)
    about.duplicates = copies > 1 and { value = id, size = copies } or nil
  end
  return about
end
