-- A simulated user, who reads a page, marks what the qrels call relevant, and asks for feedback.
-- It drives an ordinary session, through the actions that a person's keys would send.
local Session = require("moonreel.session.class")
local errors = require("moonreel.util.errors")
local example_rows = require("moonreel.index.examples")
local feedback = require("moonreel.session.feedback")
local format = require("moonreel.util.format")
local journal = require("moonreel.session.journal")
local make_cases = require("moonreel.experiment.cases").make
local options = require("moonreel.util.options")
local qrels = require("moonreel.eval.qrels")
local significance = require("moonreel.eval.significance")
local tables = require("moonreel.util.tables")

---@class moonreel.SimulationOptions
---@field collection moonreel.Collection|string
---@field topics string|table
---@field qrels string|moonreel.Qrels|table
---@field rules? table<string, string|moonreel.FeedbackRule> By name (default `svm`), each set against no feedback.
---@field strategy? function Gives the first page (default `mr.search.default`).
---@field seen? integer Shots that the user looks at for a topic (default 200).
---@field page? integer Shots between two rounds of feedback (default 20).
---@field judged_only? boolean Shots that the qrels do not judge are never shown. Otherwise they are irrelevant.
---@field level? integer The lowest grade that is relevant (default 1).
---@field leave_out? "groups"|"examples"|"nothing" Never shown. Default: examples with their groups.

local OPTIONS = {
  collection = { "string|table", required = true },
  topics = { "string|table", required = true },
  qrels = { "string|table", required = true },
  rules = { "table", default = { svm = "svm" } },
  strategy = { "function" },
  seen = { "integer", default = 200, min = 1, max = 100000 },
  page = { "integer", default = 20, min = 1, max = 10000 },
  judged_only = { "boolean" },
  level = { "integer", default = 1, min = 1 },
  leave_out = { "string", default = "groups", choices = { "groups", "examples", "nothing" } },
}

local BASELINE, STRETCH, COLUMNS = "no feedback", 200, 5

---@class moonreel.SimulatedRule
---@field name string
---@field found number[] After each page, the mean number of relevant shots found.
---@field by_topic table<string, integer[]> The same for each topic.
---@field p? number Of the difference from no feedback at the end: a randomisation test, with Holm's correction.

---Shots found against shots seen. It prints as a table.
---@class moonreel.Simulation
---@field seen integer[] After each page.
---@field topics string[]
---@field relevant number The mean number that there are to find.
---@field rules moonreel.SimulatedRule[] The first is `no feedback`, which reads down the query.
local Simulation = {}

function Simulation:__tostring()
  local pages, shown = #self.seen, {}
  for column = 1, math.min(COLUMNS, pages) do
    shown[column] = column * pages // math.min(COLUMNS, pages)
  end
  local function row(name, values, pattern, last)
    local cells = tables.map(shown, function(page)
      return pattern:format(values[page])
    end)
    return tables.extend(tables.extend({ name }, cells), { last })
  end
  local rows = { row("found, after seeing", self.seen, "%d", "p") }
  for index, rule in ipairs(self.rules) do
    local p = not rule.p and "-" or rule.p < 1e-4 and "<0.0001" or ("%.4f"):format(rule.p)
    rows[index + 1] = row(rule.name, rule.found, "%.1f", p)
  end
  local topics = format.count(#self.topics, "topic")
  return ("%s\nMeans of %s, with %.1f relevant shots each"):format(
    format.table(rows),
    topics,
    self.relevant
  )
end

---The first shots of a thread that the user has not seen, and may be shown.
---@param s moonreel.Session
---@param thread string
---@param count integer
---@param shown fun(id: string): boolean
---@return string[]
local function next_page(s, thread, count, shown)
  local page, from = {}, 1
  repeat
    local window = s:thread(thread, { from = from, count = STRETCH })
    for _, entry in ipairs(window.shots) do
      page[#page + 1] = #page < count and not entry.seen and shown(entry.id) and entry.id or nil
    end
    from = from + STRETCH
  until #page == count or from > window.total
  return page
end

---@param case moonreel.ExperimentCase
---@param search moonreel.Action
---@param s moonreel.Session
---@param opts table
---@param learns boolean
---@return integer[] found After each page.
local function browse(case, search, s, opts, learns)
  local hidden, thread, found, curve = tables.invert(case.without or {}), "query", 0, {}
  local function shown(id)
    return not hidden[id] and (not opts.judged_only or (case.judgements:get(id) or -1) >= 0)
  end
  s:act(search)
  for before = 0, opts.seen - 1, opts.page do
    if learns and before > 0 and found + #search.like + #search.files > 0 then
      thread = s:act({ type = "feedback" }).total > 0 and "feedback" or thread
    end
    local page = next_page(s, thread, math.min(opts.page, opts.seen - before), shown)
    local relevant = tables.filter(page, function(id)
      return (case.judgements:get(id) or 0) >= opts.level
    end)
    s:act { type = "seen", shots = page }
    s:act { type = "mark", shots = relevant, thread = thread }
    found = found + #relevant
    curve[#curve + 1] = found
  end
  return curve
end

---Runs one topic under every rule. All start from one answer of the strategy.
---@param case moonreel.ExperimentCase
---@param rules table[]
---@param opts table
local function run_case(case, rules, opts)
  local c, topic = opts.collection, case.topic
  local examples = require("moonreel.search.query").complete(topic).examples
  local resolved = examples[1] and select(2, example_rows(c, examples, {}))
    or { shots = {}, clips = {} }
  local like = tables.pluck(resolved.shots, "id")
  local search = { type = "search", text = "topic", like = like, files = resolved.clips }
  local answer = (opts.strategy or require("moonreel.search.strategies.default"))(c, topic, {})
  local strategies = {
    default = function()
      return answer
    end,
  }
  for _, rule in ipairs(rules) do
    local settings = { collection = c, name = topic.id, strategies = strategies, own_threads = {} }
    local s = Session.new(tables.merge(settings, { rule = rule.rule }), journal.in_memory())
    rule.by_topic[topic.id] = browse(case, search, s, opts, rule.rule ~= nil)
  end
end

---@param rules table[]
---@param topics string[]
---@param pages integer
local function summarise(rules, topics, pages)
  local at_end, p_values = {}, {}
  for index, rule in ipairs(rules) do
    rule.rule, rule.found, at_end[index] = nil, {}, {}
    for place, topic in ipairs(topics) do
      for page, found in ipairs(rule.by_topic[topic]) do
        rule.found[page] = (rule.found[page] or 0) + found / #topics
      end
      at_end[index][place] = rule.by_topic[topic][pages]
    end
    if index > 1 then
      p_values[index - 1] = significance.randomisation_test(at_end[index], at_end[1])
    end
  end
  for index, p in ipairs(significance.holm(p_values)) do
    rules[index + 1].p = p
  end
end

---@param given moonreel.SimulationOptions
---@return moonreel.Simulation
return function(given)
  local opts = options.check("simulate", given, OPTIONS)
  local path = given.collection
  if type(path) == "string" then opts.collection = require("moonreel.open")(path) end
  if getmetatable(opts.collection) ~= require("moonreel.collection") then
    errors.fail("simulate: collection must be a collection or its path")
  end
  for name in pairs(opts.rules) do
    if type(name) ~= "string" then
      errors.fail("simulate: name each rule, as in { mine = rule }")
    end
  end
  local rules = { { name = BASELINE, by_topic = {} } }
  for index, name in ipairs(tables.keys(opts.rules)) do
    rules[index + 1] = { name = name, rule = feedback.rule(opts.rules[name]), by_topic = {} }
  end
  local cases = make_cases(opts, qrels.from(opts.qrels))
  local result = { seen = {}, topics = {}, relevant = 0, rules = rules }
  for before = 0, opts.seen - 1, opts.page do
    table.insert(result.seen, math.min(before + opts.page, opts.seen))
  end
  for index, case in ipairs(cases) do
    run_case(case, rules, opts)
    result.topics[index] = case.topic.id
    result.relevant = result.relevant + #case.judgements:relevant(opts.level) / #cases
  end
  summarise(rules, result.topics, #result.seen)
  return setmetatable(result, Simulation)
end
