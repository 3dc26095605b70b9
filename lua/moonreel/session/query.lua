-- Answers the search box. Each part is scaled so that its best shot scores 1, and then read as a
-- probability: AND multiplies, OR takes the larger, NOT takes from 1, and a mix is a weighted mean.
local automatic = require("moonreel.search.automatic")
local catalogue = require("moonreel.search.catalogue")
local errors = require("moonreel.util.errors")
local language = require("moonreel.session.language")
local lists = require("moonreel.session.lists")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

local query = {}

---The built-in strategies that need no training.
query.STRATEGIES =
  { "default", "transcripts", "detectors", "examples", "embedding", "nearest", "model_vectors" }

---@class moonreel.Asking
---@field c moonreel.Collection
---@field ask fun(text: string, examples: any[]): moonreel.Scores
---@field tagged table<string, string[]>

---@type table<string, fun(asking: moonreel.Asking, node: table): moonreel.Scores>
local LEAVES = {
  words = function(asking, node)
    return asking.ask(node.text, node.examples or {})
  end,
  concept = function(asking, node)
    return asking.c:concept(node.text)
  end,
  said = function(asking, node)
    return asking.c:transcript(node.text)
  end,
  like = function(asking, node)
    return asking.c:like(asking.c:shot(node.text))
  end,
  tag = function(asking, node)
    return lists.mask(asking.c, asking.tagged[node.text]):named("tag:" .. node.text)
  end,
}

local value ---@type fun(asking: moonreel.Asking, node: moonreel.QueryNode): moonreel.Scores

---What `explain` calls a negation.
---@param node moonreel.QueryNode
---@return string
local function negation(node)
  local inner = node[1].kind == "weight" and node[1][1] or node[1]
  return "NOT " .. (inner.text or "(...)")
end

---A negated part is no term of the mean, where it would lift every shot that lacks it. It takes
---its share away from the mean instead.
---@param asking moonreel.Asking
---@param node moonreel.QueryNode
---@return moonreel.Scores
local function mix(asking, node)
  local sum = 0 ---@type moonreel.Operand
  local total, negated = 0, {}
  for _, part in ipairs(node) do
    if part.kind == "not" then
      negated[#negated + 1] = part
    else
      local weight = part.weight or 1
      sum, total = sum + value(asking, part.weight and part[1] or part) * weight, total + weight
    end
  end
  local result = total > 0 and sum / total or value(asking, table.remove(negated))
  for _, part in ipairs(negated) do
    local share = value(asking, part[1]):min(1)
    result = result - (result * share):named(negation(part))
  end
  return result
end

---@param asking moonreel.Asking
---@param node moonreel.QueryNode
---@return moonreel.Scores
function value(asking, node)
  if LEAVES[node.kind] then return automatic.scaled(LEAVES[node.kind](asking, node)) end
  if node.kind == "mix" then return mix(asking, node) end
  local result = value(asking, node[1])
  if node.kind == "not" then return (1 - result:min(1):fill(0)):named(negation(node)) end
  if node.kind == "weight" then return result * node.weight end
  for index = 2, #node do
    local other = value(asking, node[index])
    result = node.kind == "AND" and result * other or result | other
  end
  return result
end

---@param s moonreel.Session
---@param name string
---@param notes string[] Receives what the default strategy says of its channels.
---@return fun(text: string, examples: any[]): moonreel.Scores
local function strategy(s, name, notes)
  errors.lookup("strategy", name, tables.merge(tables.invert(query.STRATEGIES), s.strategies))
  return function(text, examples)
    local topic = { text = text, examples = examples }
    if name == "default" and not s.strategies.default then
      local found, answers = automatic.search(s.collection, topic, { quiet = true })
      notes[#notes + 1] = automatic.describe(answers)
      return found
    end
    local found = (s.strategies[name] or require(catalogue.sources[name]))(s.collection, topic, {})
    if not scores.is(found) then errors.fail("the strategy '%s' must return Scores", name) end
    return lists.within(s.collection, found)
  end
end

---The query's example shots that the collection still has, and its files.
---@param c moonreel.Collection
---@param asked moonreel.SessionQuery
---@return moonreel.Example[]
function query.examples(c, asked)
  local files = tables.map(asked.files, function(file)
    return type(file) == "string" and { file = file } or file
  end)
  return tables.extend(lists.present(c, asked.like), files)
end

---@param s moonreel.Session
---@param asked moonreel.SessionQuery
---@return moonreel.Scores
---@return string? note Which channels answered.
function query.answer(s, asked)
  local c, notes = s.collection, {}
  local root, examples = language.parse(asked.text), query.examples(c, asked)
  if not root and #examples == 0 then errors.fail("search: give a text or an example") end
  local asking = { c = c, ask = strategy(s, asked.strategy, notes), tagged = asked.tagged }
  if not root or root.kind == "words" then
    root = { kind = "words", text = root and root.text or "", examples = examples }
  elseif #examples > 0 then
    local parts = root.kind == "mix" and root or { kind = "mix", root }
    root = tables.extend(parts, { { kind = "words", text = "", examples = examples } })
  end
  local found = (LEAVES[root.kind] or value)(asking, root)
  return found, notes[1] and table.concat(notes, "\n")
end

return query
