-- What a session's log adds up to. Nothing here reads the collection, so a log always gives the
-- same state, whatever has been added or removed since.
local tables = require("moonreel.util.tables")

---@class moonreel.Mark
---@field as "relevant"|"irrelevant"
---@field thread? string
---@field step integer The log entry that made it.
---@field order integer

---@class moonreel.SessionQuery
---@field text string
---@field like string[]
---@field files (string|moonreel.Clip)[]
---@field strategy string
---@field tagged table<string, string[]> The tags that the text names, as they were then.

---The marks as of one round of feedback.
---@class moonreel.Round
---@field key string Equal for equal rounds of one session.
---@field query? moonreel.SessionQuery
---@field relevant string[]
---@field irrelevant string[]
---@field seen integer How many shots had been seen.

---@class moonreel.SessionState
---@field log moonreel.LogEntry[]
---@field version integer The last step, other than looking around, that is in force.
---@field marks table<string, moonreel.Mark>
---@field counts {relevant: integer, irrelevant: integer, marks: integer}
---@field tags table<string, table<string, boolean>> From tag to a set of shots.
---@field seen string[] In order.
---@field is_seen table<string, boolean>
---@field history string[] Oldest first.
---@field focus? string
---@field query? moonreel.SessionQuery
---@field round? moonreel.Round
---@field filter? {by: string, value: string|integer, least: number?}
---@field group? string
---@field done table[] For each step that can be undone, its changes.
---@field undone table[]
local State = {}
State.__index = State

---@return moonreel.SessionState
function State.new()
  return setmetatable({
    log = {},
    version = 0,
    marks = {},
    counts = { relevant = 0, irrelevant = 0, marks = 0 },
    tags = {},
    seen = {},
    is_seen = {},
    history = {},
    done = {},
    undone = {},
  }, State)
end

---The shots with this mark, in the order in which they got it.
---@param as "relevant"|"irrelevant"
---@return string[]
function State:marked(as)
  local id_at = {}
  for id, mark in pairs(self.marks) do
    id_at[mark.order] = mark.as == as and id or nil
  end
  return tables.map(tables.keys(id_at), function(order)
    return id_at[order]
  end)
end

---A shot's tags, sorted.
---@param id string
---@return string[]
function State:tags_of(id)
  local own = {}
  for tag, shots in pairs(self.tags) do
    own[#own + 1] = shots[id] and tag or nil
  end
  table.sort(own)
  return own
end

---@return string[]
function State:tag_names()
  return tables.filter(tables.keys(self.tags), function(tag)
    return next(self.tags[tag])
  end)
end

---What feedback would learn from now.
---@return moonreel.Round
function State:next_round()
  return {
    key = self.version .. " " .. #self.seen,
    query = self.query,
    relevant = self:marked("relevant"),
    irrelevant = self:marked("irrelevant"),
    seen = #self.seen,
  }
end

---@param state moonreel.SessionState
---@param id string
local function visit(state, id)
  if id ~= state.history[#state.history] then table.insert(state.history, id) end
end

-- Steps that can be undone make every change through `set`, which notes the value that it replaces.
local UNDOABLE = {}

function UNDOABLE.search(state, set, action, outcome)
  local query = tables.merge(action, { tagged = outcome.tagged })
  query.type = nil
  set(state, "query", query)
  if outcome.first then
    set(state, "focus", outcome.first)
    visit(state, outcome.first)
  end
end

function UNDOABLE.mark(state, set, action)
  local counts, as = state.counts, action.as
  for _, id in ipairs(action.shots) do
    local old = state.marks[id]
    if old then set(counts, old.as, counts[old.as] - 1) end
    if as ~= "none" then set(counts, as, counts[as] + 1) end
    counts.marks = counts.marks + 1
    local mark = { as = as, thread = action.thread, step = #state.log, order = counts.marks }
    set(state.marks, id, as ~= "none" and mark or nil)
  end
end

function UNDOABLE.tag(state, set, action)
  state.tags[action.tag] = state.tags[action.tag] or {}
  for _, id in ipairs(action.shots) do
    set(state.tags[action.tag], id, not action.remove or nil)
  end
end

function UNDOABLE.feedback(state, set)
  set(state, "round", state:next_round())
end

function UNDOABLE.filter(state, set, action)
  set(state, "filter", action.by and { by = action.by, value = action.value, least = action.least })
end

function UNDOABLE.group(state, set, action)
  set(state, "group", action.by)
end

---Takes the last step off one stack, swaps its values back in, and puts its inverse on the other.
---@param from table[]
---@param to table[]
local function revert(from, to)
  local changes, inverse = table.remove(from), {}
  if not changes then return end -- another process got there first
  for index = #changes, 1, -1 do
    local owner, key, value = table.unpack(changes[index], 1, 3)
    inverse[#inverse + 1], owner[key] = { owner, key, owner[key] }, value
  end
  table.insert(to, inverse)
end

-- What has been looked at cannot be unseen, so undo passes over these.
local LASTING = {}

function LASTING.focus(state, action)
  state.focus = action.shot
  visit(state, action.shot)
end

function LASTING.seen(state, action)
  for _, id in ipairs(action.shots) do
    if not state.is_seen[id] then table.insert(state.seen, id) end
    state.is_seen[id] = true
  end
end

function LASTING.undo(state)
  revert(state.done, state.undone)
end

function LASTING.redo(state)
  revert(state.undone, state.done)
end

---@param entry moonreel.LogEntry
function State:apply(entry)
  local action, changes = entry.action, {}
  table.insert(self.log, entry)
  if LASTING[action.type] then return LASTING[action.type](self, action) end
  local function set(owner, key, value)
    changes[#changes + 1], owner[key] = { owner, key, owner[key] }, value
  end
  UNDOABLE[action.type](self, set, action, entry.outcome)
  set(self, "version", #self.log)
  table.insert(self.done, changes)
  self.undone = {}
end

return State
