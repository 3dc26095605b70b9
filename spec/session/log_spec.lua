local fixture = require("spec.session.fixture")
local folder = require("moonreel.collection.folder")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

-- Everything that undo has to restore.
local function picture(s)
  local state = s:state()
  state.revision, state.can_undo, state.can_redo, state.seen, state.focus = nil, nil, nil, nil, nil
  local lists = tables.map({ "query", "feedback", "marked" }, function(name)
    return tables.map(s:thread(name, { count = 200 }).shots, function(entry)
      return tables.merge(entry, { seen = false })
    end)
  end)
  return { state, lists }
end

local function random_action(random)
  local function pick(list)
    return list[random:integer(#list)]
  end
  local first = random:integer(20)
  local shots = fixture.ids(first, first + random:integer(6))
  return pick {
    { type = "search", text = pick { "dog", "night -dog", "said:barking" }, like = shots[1] },
    { type = "mark", shots = shots, as = pick { "relevant", "irrelevant", "none" } },
    { type = "tag", shots = shots, tag = pick { "a", "b" }, remove = pick { true, false, false } },
    { type = "seen", shots = fixture.ids(first * 9, first * 9 + 5) },
    { type = "focus", shot = shots[1], thread = "time" },
    { type = "feedback" },
    pick { { type = "filter", by = "concept", value = "night" }, { type = "filter" } },
    { type = "group", by = pick { "video", "tag", "cluster" } },
    { type = "undo" },
    { type = "undo" },
    { type = "redo" },
  }
end

local function remove_first_video(c)
  c:change(function()
    c.db:run("DELETE FROM videos WHERE number = 1")
    c:shots_changed()
  end)
end

describe("a session's log", function()
  local c = fixture.collection()

  it("undoes, redoes, resumes and replays any sequence of actions", function()
    local s, random = c:session { name = "random" }, mr.random(3)
    local pictures, at, after_step = { picture(s) }, 1, {}
    for _ = 1, 150 do
      local action = random_action(random)
      local done, result = pcall(s.act, s, action)
      assert(done or result:find("mark a shot as relevant first"), result)
      if done and result.changed then
        if action.type == "undo" or action.type == "redo" then
          at = at + (action.type == "undo" and -1 or 1)
        elseif action.type ~= "seen" and action.type ~= "focus" then
          pictures = table.move(pictures, 1, at, 1, {})
          pictures[at + 1], at = picture(s), at + 1
        end
        after_step[#after_step + 1] = pictures[at]
      end
      assert.same(pictures[at], picture(s))
      assert.same({ at > 1, at < #pictures }, { s:state().can_undo, s:state().can_redo })
    end
    local resumed, steps, compared = mr.open(c.path):session { name = "random" }, 0, 0
    assert.same({ s:state(), picture(s) }, { resumed:state(), picture(resumed) })
    for entry, past in resumed:replay() do
      steps, compared = steps + 1, compared + (entry.same and 1 or 0)
      assert.same(after_step[steps], picture(past))
      assert.are_not.equal(false, entry.same)
    end
    assert.equal(#after_step, steps)
    assert.is_true(compared > 10)
  end)

  it("keeps what was seen through an undo, and returns to the earlier focus", function()
    local s = c:session { saved = false }
    s:act { type = "focus", shot = "s7" }
    s:act { type = "search", text = "dog" }
    s:act { type = "seen", shots = { "s1", "s2" } }
    s:act { type = "undo" }
    assert.same({ "s7", 2 }, { s:state().focus, s:state().seen })
    assert.is_false(s:act({ type = "undo" }).changed)
  end)

  it("has every action of a process that was killed", function()
    local script = [[local s = require("moonreel").open(arg[1]):session { name = "killed" }
      for shot = 1, 5 do s:act { type = "mark", shots = "s" .. shot } end
      os.execute("kill -9 $PPID")]]
    local _, _, status = support.moonreel("run", support.write("killed.lua", script), c.path)
    assert.equal(137, status)
    assert.same(fixture.ids(1, 5), fixture.read(c:session { name = "killed" }, "marked"))
  end)

  it("is shared by two clients, and saved while another process is the writer", function()
    local here, there = c:session { name = "two" }, mr.open(c.path):session { name = "two" }
    local _ <close> = folder.lock(c.path)
    local remembered = c:remember("probe", table.pack)
    here:act { type = "mark", shots = "s1" }
    there:act { type = "mark", shots = "s2" }
    assert.same({ "s1", "s2" }, fixture.read(here, "marked"))
    here:act { type = "undo" }
    assert.same({ "s1" }, fixture.read(there, "marked"))
    assert.equal(remembered, c:remember("probe", table.pack))
  end)

  it("outlives removed videos, and says where a replay then differs", function()
    local own = fixture.collection()
    local s = own:session()
    s:act { type = "search", text = "dog", like = { "s5", "s15" } }
    s:act { type = "mark", shots = { "s10", "s20" } }
    s:act { type = "feedback" }
    s:act { type = "focus", shot = "s3" }
    remove_first_video(own)
    assert.same({ "s20" }, fixture.read(s, "marked"))
    assert.same(
      { 190, 189, 0 },
      { s:thread().total, s:thread("feedback").total, s:thread("time").total }
    )
    assert.is_nil(s:state().focus)
    assert.is_false(s:replay()().same)
    assert.equal("default 0 s10 1\ndefault 0 s20 1\n", s:export { format = "qrels" })
  end)

  it("says when a saved filter has lost its shot", function()
    local own = fixture.collection()
    local s = own:session()
    s:search("dog")
    s:act { type = "filter", by = "duplicates", value = "s1" }
    remove_first_video(own)
    assert.matches("clear the filter", s:thread().problem)
    s:act { type = "filter" }
    s:mark("s15")
    assert.equal(189, s:feedback().total)
  end)

  it("opens without the strategy that a saved query names", function()
    local function mine(collection)
      return collection:concept("night")
    end
    c:session({ name = "own", strategies = { mine = mine } })
      :act { type = "search", text = "x", strategy = "mine" }
    local s = c:session { name = "own" }
    assert.matches("unknown strategy 'mine'", s:thread().problem)
    assert.is_nil(s:about("s1").explanation)
    assert.equal(200, s:act({ type = "search", text = "dog" }).total)
  end)

  it("logs nothing of an action that is refused", function()
    local s = c:session { name = "refused" }
    local planted = support.write("planted.lua", "error('loaded')")
    for problem, action in pairs {
      ["did you mean 'mark'"] = { type = "makr" },
      ["type is required"] = {},
      ["has no shot 'nope'"] = { type = "mark", shots = { "s1", "nope" } },
      ["a list of strings"] = { type = "seen", shots = { s1 = true } },
      ["did you mean 'shots'"] = { type = "mark", shot = "s1" },
      ["did you mean 'relevant'"] = { type = "mark", shots = "s1", as = "relevent" },
      ["a tag is one line"] = { type = "tag", shots = "s1", tag = "a\nb" },
      ["unknown strategy"] = { type = "search", text = "dog", strategy = planted },
      ["has no shot '" .. planted] = { type = "search", like = planted },
      ["neither a shot"] = { type = "search", files = "missing.jpg" },
      ["give a text or an example"] = { type = "search", text = " " },
      ["mark a shot as relevant first"] = { type = "feedback" },
      ["did you mean 'dog'"] = { type = "filter", by = "concept", value = "dgo" },
      ["value is required"] = { type = "filter", by = "video" },
      ["has no video 99"] = { type = "filter", by = "video", value = 99 },
    } do
      support.raises(problem, s.act, s, action)
    end
    assert.same({}, s:log())
  end)

  it("lists and removes sessions", function()
    local own = invented.collection(1, 2)
    own:session({ name = "b" }):act { type = "mark", shots = "s1" }
    own:session({ name = "a" }):act { type = "mark", shots = "s2" }
    own:session({ name = "c", saved = false }):act { type = "mark", shots = "s2" }
    assert.same({ "a", "b" }, mr.session.list(own))
    mr.session.remove(own, "b")
    assert.same({ "a" }, mr.session.list(own))
    support.raises("unknown session 'b'", mr.session.remove, own, "b")
  end)

  it("sums up which thread found what, and when", function()
    local journal, now = require("moonreel.session.journal"), 0
    local clock = stub(journal, "now", function()
      return now
    end)
    finally(function()
      clock:revert()
    end)
    local s = c:session { saved = false }
    for _, step in ipairs {
      { 100, { type = "search", text = "dog" } },
      { 105, { type = "seen", shots = fixture.ids(1, 10) } },
      { 110, { type = "mark", shots = { "s5", "s10" }, thread = "query" } },
      { 111, { type = "focus", shot = "s11", thread = "time" } },
      { 9000, { type = "mark", shots = "s15", thread = "time" } },
      { 9001, { type = "mark", shots = "s10", as = "irrelevant", thread = "time" } },
      { 9002, { type = "mark", shots = "s20", thread = "query" } },
      { 9003, { type = "undo" } },
    } do
      now = step[1]
      s:act(step[2])
    end
    local summary = s:summary()
    assert.same({
      { shot = "s5", thread = "query", seconds = 10, seen = 10, query = "dog" },
      { shot = "s15", thread = "time", seconds = 311, seen = 11, query = "dog" },
    }, summary.finds)
    local time = { name = "time", found = 1, rejected = 1, moves = 1, first = 311, last = 311 }
    assert.same(time, summary.threads[2])
    assert.matches("^2 shots found of 12 seen, in 5 min\n", tostring(summary))
  end)
end)
