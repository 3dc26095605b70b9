-- The threads of a session: each is an ordered list of shots, made when it is first read.
local attributes = require("moonreel.session.attributes")
local bundle = require("moonreel.util.bundle")
local concept_scores = require("moonreel.search.concept_scores")
local errors = require("moonreel.util.errors")
local features = require("moonreel.session.features")
local feedback = require("moonreel.session.feedback")
local lists = require("moonreel.session.lists")
local query = require("moonreel.session.query")
local scores = require("moonreel.scores")
local tables = require("moonreel.util.tables")

---A ranking before it is filtered and grouped.
---@class moonreel.Found
---@field key string
---@field scores moonreel.Scores
---@field left_out? string[]
---@field note? string

local threads = {}

local GROUPED_DEPTH, SIMILAR_DEPTH, HISTORY_STEPS = 1000, 1000, 1000

threads.NONE = lists.of_ids {}

---@param s moonreel.Session
---@param asked moonreel.SessionQuery
---@return moonreel.Found
function threads.searched(s, asked)
  local key = "query " .. bundle.pack(asked)
  return s.cache:get("rankings", key, function()
    local found, note = query.answer(s, asked)
    return { key = key, scores = found, note = note }
  end)
end

---What was marked by then is left out: the thread is for finding more.
---@param s moonreel.Session
---@param round moonreel.Round
---@return moonreel.Found
function threads.learnt(s, round)
  local key = "round " .. round.key
  return s.cache:get("rankings", key, function()
    local evidence = feedback.evidence(s, round)
    if #evidence.positives == 0 then errors.fail("feedback: mark a shot as relevant first") end
    function evidence.query()
      return round.query and threads.searched(s, round.query).scores
    end
    local found = s.rule(s.collection, evidence)
    if not scores.is(found) then errors.fail("feedback: the rule must return Scores") end
    local marked = tables.extend(tables.extend({}, round.relevant), round.irrelevant)
    return { key = key, scores = lists.within(s.collection, found), left_out = marked }
  end)
end

---The ranking behind the query or feedback thread, if there is one yet.
---@param s moonreel.Session
---@param name string
---@return moonreel.Found?
function threads.found(s, name)
  if name == "feedback" then return s.now.round and threads.learnt(s, s.now.round) end
  return s.now.query and threads.searched(s, s.now.query)
end

---@param s moonreel.Session
---@param by? string
---@return string
local function stamp(s, by)
  return by == "tag" and by .. s.now.version or by or ""
end

---@param s moonreel.Session
---@param filter {by: string, value: string|integer, least: number?}
---@return moonreel.Scores
function threads.mask(s, filter)
  local key = bundle.pack { stamp(s, filter.by), filter.value, filter.least }
  return s.cache:get("masks", key, function()
    return attributes.by_name[filter.by].mask(s, filter.value, filter.least)
  end)
end

---@param s moonreel.Session
---@param filter table
---@return moonreel.Scores
local function saved_mask(s, filter)
  local works, mask = errors.try(threads.mask, s, filter)
  return works and mask or errors.fail("clear the filter, which no longer works: %s", mask)
end

---A ranking under the session's filter and grouping.
---@param s moonreel.Session
---@param found moonreel.Found
---@return moonreel.ShotList
function threads.arranged(s, found)
  local filter, by = s.now.filter, s.now.group
  local key =
    bundle.pack { found.key, filter or false, stamp(s, filter and filter.by), stamp(s, by) }
  return s.cache:get("rankings", key, function()
    local kept = filter and found.scores:where(saved_mask(s, filter)) or found.scores
    local list = lists.ranked(kept, found.left_out)
    if not by then return list end
    return lists.grouped(list, GROUPED_DEPTH, function(ids)
      return attributes.by_name[by].groups(s, ids)
    end)
  end)
end

---@class moonreel.Thread
---@field name string
---@field label string
---@field anchored? boolean It starts from a shot.
---@field centred? boolean A window on it is centred on that shot by default.
---@field list fun(s: moonreel.Session, id: string): moonreel.ShotList

---@param name string
---@param label string
---@return moonreel.Thread
local function ranking(name, label)
  local function list(s)
    local found = threads.found(s, name)
    return found and threads.arranged(s, found) or threads.NONE
  end
  return { name = name, label = label, list = list }
end

---@param name string
---@param label string
---@param compare fun(c: moonreel.Collection, id: string, s: moonreel.Session): moonreel.Scores|string[]|nil
---@param own? boolean A user's function, which may read the marks and tags.
---@return moonreel.Thread
local function similarity(name, label, compare, own)
  local function list(s, id)
    return s.cache:get("anchors", bundle.pack { name, id, own and s.now.version }, function()
      local c = s.collection
      local found = compare(c, id, s) or {}
      if scores.is(found) then
        return lists.ranked(lists.within(c, found --[[@as any]]), { id })
      end
      if type(found) ~= "table" or found[1] and type(found[1]) ~= "string" then
        errors.fail("the thread '%s' must return Scores or a list of ids", name)
      end
      return lists.of_ids(lists.present(c, found), id)
    end)
  end
  return { name = name, label = label, anchored = true, list = list }
end

---@param feature moonreel.Feature
---@return moonreel.Thread
local function visual(feature)
  local label = (
    (feature.recipe.kind == "audio" or feature.recipe.sound) and "Sounds like: " or "Looks like: "
  ) .. feature.name
  return similarity("visual:" .. feature.name, label, function(c, id)
    local shot = c:shot(id)
    if feature:positions({ shot.position }):rows() == 0 then return nil end
    return c:like(shot, { feature = feature.name, depth = SIMILAR_DEPTH })
  end)
end

local TIME = { name = "time", label = "Time", anchored = true, centred = true }

function TIME.list(s, id)
  local c = s.collection
  local shot, items = c:shot(id), c:items()
  local extent = "SELECT count(*) AS total, sum(serial <= ?) AS at FROM shots WHERE video = ?"
  local video = c.db:row(extent, shot.serial, shot.video) --[[@as table]]
  return lists.computed(video.total, function(place)
    return { id = items:id(shot.position - video.at + place) }
  end, video.at)
end

local HISTORY = { name = "history", label = "History" }

function HISTORY.list(s, id)
  local path, ids, met = s.now.history, {}, {}
  for step = #path, math.max(#path - HISTORY_STEPS, 0) + 1, -1 do
    ids[#ids + 1], met[path[step]] = not met[path[step]] and path[step] or nil, true
  end
  return lists.of_ids(lists.present(s.collection, ids), id)
end

local MARKED = { name = "marked", label = "Marked relevant" }

function MARKED.list(s, id)
  return lists.of_ids(lists.present(s.collection, s.now:marked("relevant")), id)
end

local SEMANTIC = similarity("semantic", "Same concepts", function(c, id)
  return require("moonreel.session.semantic").like(c, id, SIMILAR_DEPTH)
end)

local QUERY, FEEDBACK = ranking("query", "Query"), ranking("feedback", "Feedback")

threads.RESERVED = tables.pluck({ QUERY, TIME, SEMANTIC, HISTORY, FEEDBACK, MARKED }, "name")

---The threads that can answer in this collection. The strongest features come first.
---@param s moonreel.Session
---@return moonreel.Thread[]
function threads.all(s)
  return s.cache:get("threads", "", function()
    local c, all = s.collection, { QUERY, TIME }
    local described = features.by_strength(c)
    tables.extend(all, tables.map(described, visual))
    all[#all + 1] = #concept_scores.names(c) > 0 and SEMANTIC or nil
    all[#all + 1] = HISTORY
    all[#all + 1] = (described[1] or s.rule ~= feedback.rules.svm) and FEEDBACK or nil
    all[#all + 1] = MARKED
    for _, name in ipairs(tables.keys(s.own_threads)) do
      all[#all + 1] = similarity(name, name, s.own_threads[name], true)
    end
    return all
  end)
end

---@param s moonreel.Session
---@param name string
---@return boolean
function threads.has(s, name)
  return tables.invert(tables.pluck(threads.all(s), "name"))[name] ~= nil
end

---@param s moonreel.Session
---@param name string
---@param id? string Default: the shot in focus.
---@return moonreel.ShotList
---@return moonreel.Thread
function threads.read(s, name, id)
  local all = threads.all(s)
  local thread = all[errors.lookup("thread", name, tables.invert(tables.pluck(all, "name")))]
  id = id or lists.present(s.collection, { s.now.focus })[1]
  if thread.anchored and not id then return threads.NONE, thread end
  return thread.list(s, id), thread
end

return threads
