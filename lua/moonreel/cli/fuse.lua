-- moonreel fuse: combines runs into one TREC run.
local arguments = require("moonreel.cli.arguments")
local errors = require("moonreel.util.errors")
local log = require("moonreel.util.log")
local norms = require("moonreel.fusion.norms")
local rules = require("moonreel.fusion.rules")
local tables = require("moonreel.util.tables")

local command = {}

---@param text string
---@return number|string|boolean
local function scalar(text)
  if text == "true" or text == "false" then return text == "true" end
  return tonumber(text) or text
end

---@param text string Values between commas.
---@return any[]
local function list(text)
  local values = {}
  for value in (text .. ","):gmatch("%s*(.-)%s*,") do
    values[#values + 1] = scalar(value)
  end
  return values
end

---@param text string
---@return { name: string, text: string }?
---@return string? problem
local function assignment(text)
  local name, value = text:match("^([%a_][%w_]*)=(.+)$")
  if name then return { name = name, text = value } end
  return nil, ("'%s' is not NAME=VALUE"):format(text)
end

---@param text string
---@return string?
---@return string? problem
local function method_name(text)
  if text:find("%.lua$") then return text end
  local known, problem = errors.try(rules.find, text)
  return known and text or nil, not known and problem or nil
end

function command.configure(parser)
  local names = table.concat(tables.keys(rules.sources), ", ")
  parser:argument("runs", "TREC run files, plain or gzipped."):argname("RUN"):args("+")
  parser
    :option(
      "-m --method",
      "A Lua file that returns a rule, or one of "
        .. names
        .. " (default: combsum, or wsum with weights)."
    )
    :convert(method_name)
  parser
    :option("--norm", table.concat(norms.names, ", ") .. " (default: minmax; raw for rank rules).")
    :convert(arguments.one_of("norm", norms.names))
  parser:option("--weights", "A weight for each run, such as 0.7,0.3."):convert(list)
  parser
    :option("-p --param", "A parameter of the rule, such as k=20.")
    :argname("NAME=VALUE")
    :count("*")
    :convert(assignment)
  parser
    :option("--tune", "Values to try: k=20,60 or k=10:100:10; weights=0.1 is a grid of that step.")
    :argname("NAME=VALUES")
    :count("*")
    :convert(assignment)
  parser:option("--qrels", "Judgements for tuning or training, cross-validated over topics.")
  parser:option("--measure", "What tuning maximises (default: map).")
  parser:option("--folds", "Folds of topics (default: 5)."):convert(arguments.integer(2))
  parser:option("--top", "Results for each topic.", "1000"):convert(arguments.integer(1))
  parser:option("--name", "The run's tag (default: the method).")
  parser:flag("--rank-scores", "Write scores made from the ranks, which survive a 32-bit reader.")
  parser:option("-o --output", "A file to write instead of standard output.")
  arguments.compute(parser)
end

---@param given { name: string, text: string }
---@param runs integer
---@return any
local function values_to_try(given, runs)
  local space = require("moonreel.fusion.space")
  if given.name == "weights" then
    return space.weights(runs, scalar(given.text) --[[@as number]])
  end
  if not given.text:find(":") then return list(given.text) end
  return space.range(table.unpack(list((given.text:gsub(":", ",")))))
end

-- What `ibm` and `svmrank` choose.
local LEARNED = { norm = true, aggregate = true, weights = true }

---@param params table
---@param shown table<string, any> Keyed by the names of parameters.
local function report(params, shown)
  for _, name in ipairs(tables.keys(shown)) do
    local value = params[name]
    if type(value) == "table" then value = table.concat(value, ",") end
    if value ~= nil then log.note("best on all topics: %s=%s", name, value) end
  end
end

function command.run(args)
  local params, values = { weights = args.weights }, {}
  for _, given in ipairs(args.param) do
    params[given.name] = given.text:find(",") and list(given.text) or scalar(given.text)
  end
  for _, given in ipairs(args.tune) do
    values[given.name] = values_to_try(given, #args.runs)
  end
  local name = args.method or (params.weights or values.weights) and "wsum" or "combsum"
  local method = next(values) and require("moonreel.fusion.tune")(name, values) or name
  local run = require("moonreel.fusion.fuse").fuse(args.runs, {
    method = method,
    norm = args.norm or rules.default_norm(name),
    params = params,
    qrels = args.qrels,
    measure = args.measure,
    folds = args.folds,
    depth = args.top,
    name = args.name or rules.run_name(name),
  })
  if args.qrels then report(run.params, tables.merge(values, LEARNED)) end
  local eval = require("moonreel.eval")
  local layout = { depth = args.top, scores = args.rank_scores and "rank" or "exact" }
  if args.output then
    eval.write_run(args.output, run, layout)
  else
    io.stdout:write(eval.format_run(run, layout))
  end
end

return command
