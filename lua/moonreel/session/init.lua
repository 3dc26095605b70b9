-- mr.session: opening sessions, and the methods that other files of this folder implement.
---@class moonreel.Session
local Session = require("moonreel.session.class")
local actions = require("moonreel.session.actions")
local errors = require("moonreel.util.errors")
local feedback = require("moonreel.session.feedback")
local journal = require("moonreel.session.journal")
local options = require("moonreel.util.options")
local tables = require("moonreel.util.tables")
local threads = require("moonreel.session.threads")

local session = {}

---@class moonreel.SessionOptions
---@field name? string Default "default".
---@field saved? boolean With false, the session starts empty and lives in memory.
---@field strategies? table<string, function> The user's own, which a search may name.
---@field threads? table<string, fun(c: moonreel.Collection, id: string, s: moonreel.Session): moonreel.Scores|string[]>
---@field feedback? "svm"|"nearest"|moonreel.FeedbackRule Default "svm".

local OPTIONS = {
  name = { "string", default = "default" },
  saved = { "boolean", default = true },
  strategies = { "table", default = {} },
  threads = { "table", default = {} },
  feedback = { "string|function", default = "svm" },
}

---@param c any
local function check_collection(c)
  if getmetatable(c) ~= require("moonreel.collection") then
    errors.fail("session: expected a collection, got a %s", type(c))
  end
end

---@param what string
---@param given table
---@return table<string, function>
local function named_functions(what, given)
  for name, value in pairs(given) do
    local callable = type(value) == "function" or (getmetatable(value) or {}).__call
    if type(name) ~= "string" or not callable then
      errors.fail("session: %s must be a table of functions by name", what)
    end
  end
  return tables.merge(given)
end

---Starts a session, or resumes the saved one of that name.
---@param c moonreel.Collection
---@param opts? moonreel.SessionOptions
---@return moonreel.Session
function session.open(c, opts)
  check_collection(c)
  local checked = options.check("session", opts, OPTIONS)
  actions.check_name("a session's name", checked.name)
  for _, name in ipairs(threads.RESERVED) do
    if checked.threads[name] then errors.fail("session: there is a thread '%s' already", name) end
  end
  return Session.new({
    collection = c,
    name = checked.name,
    strategies = named_functions("strategies", checked.strategies),
    own_threads = named_functions("threads", checked.threads),
    rule = feedback.rule(checked.feedback),
  }, checked.saved and journal.saved(c, checked.name) or journal.in_memory())
end

---The names of a collection's saved sessions.
---@param c moonreel.Collection
---@return string[]
function session.list(c)
  check_collection(c)
  return journal.names(c)
end

---Deletes a saved session for good.
---@param c moonreel.Collection
---@param name string
function session.remove(c, name)
  errors.lookup("session", name, tables.invert(session.list(c)))
  journal.remove(c, name)
end

---The built-in feedback rules, by name.
session.rules = feedback.rules

return session
