-- The page's calls on its session. A request is data for the session's own methods, and no more.
local errors = require("moonreel.util.errors")
local examples = require("moonreel.web.examples")
local files = require("moonreel.util.files")
local json = require("dkjson")
local options = require("moonreel.util.options")
local reply = require("moonreel.web.reply")
local tables = require("moonreel.util.tables")

local LARGEST_CALL, MOST_WINDOWS, WIDEST_WINDOW, SAMPLES = 1 << 20, 16, 2000, 24
local TEXT, LIST = { "string", required = true }, { "table", default = {} }

---@type table<string, fun(s: moonreel.Session, given: table): any>
local CALLS = {}

---A search from the page may use dropped images and the files of the current query, but no others.
---@param s moonreel.Session
---@param action any
local function check_files(s, action)
  if type(action) ~= "table" or action.files == nil then return end
  local current = tables.invert((s:state().query or {}).files or {})
  for _, path in pairs(options.value("search", "files", action.files, LIST)) do
    local dropped = type(path) == "string" and examples.find(s.collection, files.name(path)) == path
    if not dropped and not current[path] then errors.fail("search: drop the image on the page") end
  end
end

---@param s moonreel.Session
---@param wanted any
---@return table
local function read_window(s, wanted)
  wanted = options.check("thread", wanted, {
    name = TEXT,
    shot = { "string" },
    from = { "integer" },
    count = { "integer", max = WIDEST_WINDOW },
  })
  local window =
    s:thread(wanted.name, { shot = wanted.shot, from = wanted.from, count = wanted.count })
  local db = s.collection.db
  local facts = [[SELECT path AS file, kind, start, stop, video
    FROM shots JOIN videos ON videos.number = video WHERE id = ?]]
  local shots = db:reading(tables.map, window.shots, function(entry)
    local shot = db:row(facts, entry.id) or { file = "" }
    return tables.merge(entry, shot, { file = files.name(shot.file) })
  end)
  return tables.merge(window, { shots = shots })
end

---Does the actions in order, then reads the windows: one round trip for a key press. A part that
---fails has a `problem`, and the others still count.
function CALLS.step(s, given)
  given = options.check("step", given, { actions = LIST, windows = LIST })
  if #given.windows > MOST_WINDOWS then errors.fail("step: at most %d windows", MOST_WINDOWS) end
  local results = tables.map(given.actions, function(action)
    local done, result = errors.try(function()
      check_files(s, action)
      return s:act(action)
    end)
    return done and result or { problem = tostring(result) }
  end)
  local windows = tables.map(given.windows, function(wanted)
    local read, window = errors.try(read_window, s, wanted)
    return read and window or { total = 0, from = 1, shots = {}, problem = tostring(window) }
  end)
  return { results = results, windows = windows, state = s:state() }
end

---With concepts and evenly spaced shots to start from.
function CALLS.collection(s)
  local c, samples = s.collection, {}
  local count = math.min(#c, SAMPLES)
  for index = 1, count do
    samples[index] = c:items():id((2 * index - 1) * #c // (2 * count) + 1)
  end
  local name, concepts = files.name(c.storage.root), tables.pluck(c:concepts(), "name")
  return { name = name, shots = #c, session = s.name, concepts = concepts, samples = samples }
end

function CALLS.about(s, given)
  given = options.check("about", given, { shot = TEXT, thread = { "string" } })
  return s:about(given.shot, given.thread)
end

function CALLS.suggest(s, given)
  return s:suggest(options.check("suggest", given, { text = TEXT }).text)
end

function CALLS.facets(s, given)
  return s:facets(options.check("facets", given, { thread = TEXT }).thread)
end

function CALLS.summary(s)
  return s:summary()
end

function CALLS.export(s, given)
  local rules = { format = TEXT, topic = { "string" }, fill = { "integer" } }
  return s:export(options.check("export", given, rules))
end

function CALLS.detector(s, given)
  return s:make_detector(options.check("detector", given, { name = TEXT }).name)
end

---@param s moonreel.Session
---@param request moonreel.Request
---@return moonreel.Response
local function answer(s, request)
  local name = request.path:match("^/[^/]*/api/(.*)$")
  if name == "example" then return reply.json(examples.save(s.collection, request.body)) end
  local call = errors.lookup("call", name, CALLS)
  if #request.body > LARGEST_CALL then errors.fail("a call may have at most 1 MiB") end
  local parsed, given = errors.try(json.decode, request.body, 1, nil, nil, nil)
  if not parsed or type(given) ~= "table" then errors.fail("a call must be a JSON object") end
  return reply.json(call(s, given))
end

---@param s moonreel.Session
---@return fun(request: moonreel.Request): moonreel.Response
return function(s)
  return function(request)
    return reply.attempt(answer, s, request)
  end
end
