-- Checks an action before it is logged. Actions may come straight from a request, so a name in one
-- is only ever looked up in a table, and never loaded.
local attributes = require("moonreel.session.attributes")
local base = require("moonreel.native.base")
local errors = require("moonreel.util.errors")
local language = require("moonreel.session.language")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local threads = require("moonreel.session.threads")

---Plain data: a `type`, and that type's fields. doc/sessions.md lists them.
---@alias moonreel.Action table<string, any>

---@class moonreel.Outcome
---@field total integer How many shots were ranked.
---@field first? string
---@field digest string Of the ids at the head of the list.
---@field note? string
---@field tagged? table<string, string[]>

local actions = {}

local MOST_SHOTS, MOST_EXAMPLES, LONGEST_NAME, DIGESTED = 100000, 1000, 200, 100
local LIST = { "string|table", default = {} }
local SHOTS = { "string|table", required = true }
local CLIP = { file = { "string", required = true }, start = { "number" }, stop = { "number" } }
local BY = { "string", choices = tables.keys(attributes.by_name) }

local FIELDS = {
  search = {
    text = { "string", default = "" },
    like = LIST,
    files = LIST,
    strategy = { "string", default = "default" },
  },
  focus = { shot = { "string", required = true }, thread = { "string" } },
  seen = { shots = SHOTS },
  mark = {
    shots = SHOTS,
    as = { "string", default = "relevant", choices = { "relevant", "irrelevant", "none" } },
    thread = { "string" },
  },
  tag = { shots = SHOTS, tag = { "string", required = true }, remove = { "boolean" } },
  feedback = {},
  filter = { by = BY, value = { "string|integer" }, least = { "number", min = 0, max = 1 } },
  group = { by = BY },
  undo = {},
  redo = {},
}

---Raises unless a name that the user chose is one line of text.
---@param what string
---@param name string
function actions.check_name(what, name)
  if #name > LONGEST_NAME or not name:find("%S") or name:find('[%c"]') or not utf8.len(name) then
    errors.fail(
      "%s is one line of 1 to %d bytes of UTF-8, with no double quote",
      what,
      LONGEST_NAME
    )
  end
end

---A new list of the different strings of a list, or of one string.
---@param where string
---@param given string|table
---@param most integer
---@return string[]
local function distinct(where, given, most)
  local list, kept, met, count = type(given) == "string" and { given } or given, {}, {}, 0
  for _ in
    pairs(list --[[@as table]])
  do
    count = count + 1
  end
  if count > most then errors.fail("%s: takes at most %d at a time, got %d", where, most, count) end
  for index = 1, count do
    local item = list[index]
    if type(item) ~= "string" then errors.fail("%s: expected a list of strings", where) end
    kept[#kept + 1], met[item] = not met[item] and item or nil, true
  end
  return kept
end

---@param s moonreel.Session
---@param ids string[]
---@return string[] ids
local function existing(s, ids)
  local items = s.collection:items()
  for _, id in ipairs(ids) do
    if not items:position(id) then errors.fail("%s has no shot '%s'", s.collection.path, id) end
  end
  return ids
end

---Keeps the shots that an action would change, and tells whether there are any.
---@param s moonreel.Session
---@param action moonreel.Action
---@param changes fun(id: string): any
---@return boolean
local function narrow(s, action, changes)
  action.shots =
    existing(s, tables.filter(distinct(action.type, action.shots, MOST_SHOTS), changes))
  return #action.shots > 0
end

---A file or a clip under a name that holds in any working folder.
---@param given any
---@return string|moonreel.Clip
local function absolute(given)
  local clip = options.check("search", type(given) == "table" and given or { file = given }, CLIP)
  clip.file = base.realpath(clip.file) or clip.file
  return type(given) == "table" and clip or clip.file
end

---@param list moonreel.ShotList
---@return moonreel.Outcome
function actions.outcome(list)
  local ids = tables.pluck(list.read(1, DIGESTED), "id")
  return { total = list.total, first = ids[1], digest = base.digest(table.concat(ids, "\n")) }
end

-- Each completes its action, and tells whether it would change anything.
---@type table<string, fun(s: moonreel.Session, action: moonreel.Action): any, moonreel.Outcome?>
local PREPARE = {}

function PREPARE.search(s, action)
  action.like = existing(s, distinct("like", action.like, MOST_EXAMPLES))
  local files = type(action.files) == "table" and not action.files.file and action.files
    or { action.files }
  action.files = tables.map(files, absolute)
  local tagged = {}
  for _, tag in ipairs(language.tags(action.text)) do
    errors.lookup("tag", tag, tables.invert(s.now:tag_names()))
    tagged[tag] = tables.keys(s.now.tags[tag])
  end
  local query = tables.merge(action, { tagged = tagged })
  query.type = nil
  local found = threads.searched(s, query)
  local shown = actions.outcome(threads.arranged(s, found))
  return true, tables.merge(shown, { tagged = tagged, note = found.note })
end

function PREPARE.feedback(s)
  return true, actions.outcome(threads.arranged(s, threads.learnt(s, s.now:next_round())))
end

function PREPARE.focus(s, action)
  return existing(s, { action.shot })[1] ~= s.now.focus
end

function PREPARE.seen(s, action)
  return narrow(s, action, function(id)
    return not s.now.is_seen[id]
  end)
end

function PREPARE.mark(s, action)
  return narrow(s, action, function(id)
    return (s.now.marks[id] and s.now.marks[id].as or "none") ~= action.as
  end)
end

function PREPARE.tag(s, action)
  actions.check_name("a tag", action.tag)
  local has = s.now.tags[action.tag] or {}
  return narrow(s, action, function(id)
    return (has[id] or false) == (action.remove or false)
  end)
end

function PREPARE.filter(s, action)
  if not action.by then
    if action.value then errors.fail("filter: say what to filter by") end
    return s.now.filter
  end
  options.value("filter", "value", action.value, { "any", required = true })
  return threads.mask(s, action)
end

function PREPARE.group(s, action)
  if action.by then attributes.by_name[action.by].groups(s, {}) end -- raises if it cannot answer
  return action.by ~= s.now.group
end

function PREPARE.undo(s)
  return s.now.done[1]
end

function PREPARE.redo(s)
  return s.now.undone[1]
end

---The action in full and what it gives, or nothing if it would change nothing.
---@param s moonreel.Session
---@param given moonreel.Action
---@return moonreel.Action?
---@return moonreel.Outcome?
function actions.prepare(s, given)
  options.value("act", "the action", given, { "table", required = true })
  local kind = options.value("act", "type", given.type, { "string", required = true })
  local rules = tables.merge(errors.lookup("action", kind, FIELDS), { type = { "string" } })
  local action = options.check(kind, given, rules)
  if action.thread then actions.check_name("a thread's name", action.thread) end
  local changes, outcome = PREPARE[kind](s, action)
  if changes then return action, outcome end
end

return actions
