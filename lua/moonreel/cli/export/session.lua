local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local log = require("moonreel.util.log")
local session = require("moonreel.session")
local tables = require("moonreel.util.tables")

local FORMATS = { "run", "qrels", "log", "summary" }

---@param c moonreel.Collection
---@param names string[]
---@return moonreel.Session[]
local function open_all(c, names)
  local saved = session.list(c)
  if #saved == 0 then errors.fail("%s has no sessions; start one with: moonreel serve", c.path) end
  return tables.map(names[1] and names or saved, function(name)
    errors.lookup("session", name, tables.invert(saved))
    return session.open(c, { name = name })
  end)
end

---@type moonreel.CommandPart
return {
  configure = function(parser)
    parser:argument("names", "Sessions; each is a topic of that name. Default: all."):args("*")
    parser:option("--format", "What to print.", "run"):choices(FORMATS)
    parser:option("--topic", "The topic's id, in place of the session's name."):argname("ID")
    parser
      :option("--fill", "Fill a run up to N shots from feedback.")
      :argname("N")
      :convert(tonumber)
    parser:flag("--passed", "In qrels, shots that were seen and not marked are irrelevant.")
    parser:option("--detector", "Print nothing, but train a concept on the marks."):argname("NAME")
    parser:flag("--replace", "The detector may replace a concept of that name.")
  end,

  run = function(c, args, parser)
    local sessions = open_all(c, args.names)
    if #sessions > 1 and (args.topic or args.detector or args.format == "log") then
      parser:error("name one session: " .. table.concat(tables.pluck(sessions, "name"), ", "))
    end
    if args.detector then
      local made = sessions[1]:make_detector(args.detector, { replace = args.replace })
      local positives, negatives =
        format.count(made.positives, "positive"), format.count(made.negatives, "negative")
      return log.note("learnt '%s' from %s and %s", made.name, positives, negatives)
    end
    local opts =
      { format = args.format, topic = args.topic, fill = args.fill, passed = args.passed }
    local texts = tables.map(sessions, function(s)
      if args.format == "summary" then return ("%s: %s\n"):format(s.name, s:summary()) end
      local exported, text = errors.try(s.export, s, opts)
      if exported then return text end
      local complain = #sessions > 1 and log.warn or errors.fail
      complain("session %s: %s", s.name, text)
      return ""
    end)
    io.write(table.concat(texts))
    return #sessions > 1 and tables.invert(texts)[""] and 1 or 0
  end,
}
