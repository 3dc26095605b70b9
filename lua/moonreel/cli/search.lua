-- moonreel search: one query or a file of topics, in four formats.
local arguments = require("moonreel.cli.arguments")
local automatic = require("moonreel.search.automatic")
local catalogue = require("moonreel.search.catalogue")
local errors = require("moonreel.util.errors")
local files = require("moonreel.util.files")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local query = require("moonreel.search.query")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")
local training = require("moonreel.fusion.training")

local command = {}

local DEFAULT_TOP = { table = 20, json = 20, html = 60, trec = 1000 }

function command.configure(parser)
  local names = table.concat(tables.keys(catalogue.sources), ", ")
  parser:argument("collection", "An indexed collection.")
  parser:argument("text", "What to look for. Double quotes make a spoken phrase."):args("*")
  parser
    :option("--concept", "A concept to look for, whatever the text says.")
    :argname("NAME")
    :count("*")
  parser
    :option("--like", "An example: a shot, an image, a video, or a clip as FILE@START-STOP.")
    :argname("SHOT|FILE")
    :count("*")
  parser:option("--topics", "Answer every topic of a file."):argname("FILE")
  parser
    :option("--strategy", names .. "; or a Lua file that returns one, or a saved one.")
    :argname("NAME|FILE")
  parser
    :option("--train", "Train the strategy on these judgements of --topics, and --save it.")
    :argname("QRELS")
  parser:option("--save", "Where --train writes, for a later --strategy FILE."):argname("FILE")
  parser:option("--load", "What --save wrote for the Lua file in --strategy."):argname("FILE")
  parser
    :option("--top", "Results for each topic (default 20; 60 in html, 1000 in trec).")
    :argname("N")
    :convert(arguments.integer(1))
  parser
    :option("--format", "table (default), trec, json or html.")
    :argname("NAME")
    :convert(arguments.one_of("format", tables.keys(DEFAULT_TOP)))
  arguments.compute(parser)
end

---@param name string
---@return moonreel.Example
local function example_of(name)
  return not files.kind(name) and require("moonreel.eval.topics").clip(name) or name
end

---@param args table
---@param parser any
---@return moonreel.Query[]
local function topics_of(args, parser)
  local text = table.concat(args.text, " ")
  local has_query = text:find("%S") or args.concept[1] or args.like[1]
  if args.topics and has_query then
    parser:error("--topics takes the place of a text, --concept and --like")
  elseif args.topics then
    return require("moonreel.eval.topics").read(args.topics)
  elseif not has_query then
    parser:error("say what to look for: a text, --concept, --like or --topics")
  end
  local examples = tables.map(args.like, example_of)
  return { { id = "1", text = text, concepts = args.concept, examples = examples } }
end

---@param c moonreel.Collection
---@param topic moonreel.Query
---@param name? string
---@param strategy? function
---@return moonreel.Scores found
---@return string? note
local function answer(c, topic, name, strategy)
  if not strategy then
    local found, answers = automatic.search(c, topic, { quiet = true })
    return found, automatic.describe(answers)
  end
  local found = strategy(c, query.complete(topic), {})
  if not scores.is(found) then errors.fail("%s must return Scores, not %s", name, type(found)) end
  if #found > 0 then return found end
  local _, answers = automatic.search(c, topic, { quiet = true })
  local own = tables.filter(answers, function(channel)
    return channel.name == name
  end)
  answers = own[1] and own or answers
  return found, ("%s found nothing%s"):format(name, automatic.advice(answers))
end

---@param topic moonreel.Query
---@return string
local function title_of(topic)
  local words = tables.extend({ topic.text ~= "" and topic.text or nil }, topic.concepts or {})
  return words[1] and table.concat(words, ", ")
    or "like " .. format.count(#(topic.examples or {}), "example")
end

---@type table<string, fun(c: moonreel.Collection, results: table[], args: table): string>
local FORMATS = {}

function FORMATS.table(_, results, args)
  return table.concat(tables.map(results, function(result, index)
    local heading = args.topics and format.printable(result.title) .. "\n" or ""
    local rows = require("moonreel.scores.table")(result.scores, args.top)
    return (index > 1 and "\n" or "") .. heading .. rows .. "\n"
  end))
end

function FORMATS.trec(_, results, args)
  local name = args.strategy and files.name(args.strategy):gsub("%.[^.]*$", "") or "moonreel"
  local run = { name = name, topics = tables.pluck(results, "id"), scores = {} }
  for _, result in ipairs(results) do
    run.scores[result.id] = result.scores
  end
  return require("moonreel.eval.runs").format(run, { depth = args.top })
end

---@param text string
---@return string
local function json_string(text)
  local valid = utf8.len(text) and text or text:gsub("[\x80-\xFF]", "\u{FFFD}")
  return require("dkjson").quotestring(valid)
end

local JSON_RESULT =
  '\n{"topic": %s, "rank": %d, "shot": %s, "score": %.17g, "file": %s, "start": %.3f, "end": %.3f}'

function FORMATS.json(c, results, args)
  local objects = {}
  for _, result in ipairs(results) do
    for _, hit in ipairs(result.scores:ranking(args.top)) do
      local shot, score = c:shot(hit.id), math.max(math.min(hit.score, 1e308), -1e308)
      local topic, id, file = json_string(result.id), json_string(hit.id), json_string(shot.file)
      objects[#objects + 1] =
        JSON_RESULT:format(topic, hit.rank, id, score, file, shot.start, shot.stop)
    end
  end
  return "[" .. table.concat(objects, ",") .. "\n]\n"
end

function FORMATS.html(c, results, args)
  local opts = { top = args.top, title = files.name(args.topics or c.path) }
  return require("moonreel.web.sheet")(c, results, opts)
end

---A saved file holds no code, so a strategy of the user's own is named beside it.
---@param name string
---@param saved string
---@return string
local function options_for(name, saved)
  return catalogue.sources[name] and "--strategy " .. saved
    or ("--strategy %s --load %s"):format(name, saved)
end

---@param args table
---@param parser any
---@return function?
local function chosen_strategy(args, parser)
  local strategy = args.strategy and require("moonreel.search.trained").find(args.strategy)
  if not training.is_trainable(strategy) then
    if args.load then parser:error("--load goes with a --strategy that is tuned or trained") end
    return strategy --[[@as function?]]
  elseif args.load then
    return (
      require("moonreel.search.trained").load(args.load, strategy --[[@as moonreel.Trainable]])
    )
  end
  local problem = "%s has to be trained first: give it --topics FILE --train QRELS --save SAVED, "
    .. "then search with %s"
  errors.fail(problem, args.strategy, options_for(args.strategy, "SAVED"))
end

---@param args table
---@param parser any
---@param topics moonreel.Query[]
local function train(args, parser, topics)
  if not (args.train and args.save and args.topics and args.strategy) then
    parser:error("training needs all of --strategy, --topics, --train and --save")
  end
  local trained = require("moonreel.search.trained")
  local c <close> = require("moonreel.open")(args.collection)
  local opts = { collection = c, topics = topics, qrels = args.train }
  trained.save(args.save, (trained.train(args.strategy, opts)))
  log.note("saved; search with %s", options_for(args.strategy, args.save))
end

---A run is there to be evaluated, and finding a topic's own examples is no merit.
---@param c moonreel.Collection
---@param topics moonreel.Query[]
---@param results {scores: moonreel.Scores}[]
local function warn_of_examples(c, topics, results)
  local count = 0
  for index, topic in ipairs(topics) do
    local ids = require("moonreel.experiment.cases").given_away(c, topic --[[@as any]], false)
    count = count + math.min(#results[index].scores:only(ids), 1)
  end
  if count == 0 then return end
  local problem = "the results of %s hold their own examples, so 'moonreel eval' will flatter this "
    .. "run; mr.experiment leaves them out, given the run, the topics and the collection"
  log.warn(problem, format.count(count, "topic"))
end

function command.run(args, parser)
  local topics, layout = topics_of(args, parser), args.format or "table"
  args.top = args.top or DEFAULT_TOP[layout]
  if args.train or args.save then return train(args, parser, topics) end
  local strategy = chosen_strategy(args, parser)
  local c <close> = require("moonreel.open")(args.collection)
  local answered = 0
  local results = tables.map(topics, function(topic)
    local label = args.topics and ("topic %s: "):format(topic.id) or ""
    local ran, found, note = errors.try(answer, c, topic, args.strategy, strategy)
    if not ran then error(label .. tostring(found), 0) end
    if #found == 0 and not args.topics then error(note, 0) end
    if #found == 0 then log.warn("%s%s", label, note) end
    if #found > 0 and note then log.note("%s%s", label, note) end
    answered = answered + math.min(#found, 1)
    local title = label .. title_of(topic)
    return { id = topic.id, title = title, scores = found:top(args.top):named() }
  end)
  if answered == 0 then errors.fail("no topic of %s has an answer", args.topics) end
  if args.topics and layout == "trec" then warn_of_examples(c, topics, results) end
  io.stdout:write(FORMATS[layout](c, results, args))
end

return command
