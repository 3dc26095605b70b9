local fixture = require("spec.session.fixture")
local footage = require("spec.support.footage")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local read, ids = fixture.read, fixture.ids

describe("threads", function()
  local c = fixture.collection()

  it("follow the query, time, likeness and history", function()
    local s = c:session { saved = false }
    assert.same({}, read(s, "time"))
    assert.equal("s200", s:act({ type = "search", text = "concept:dog" }).first)
    assert.same(c:concept("dog"):ids(), read(s, "query"))
    assert.same({ "s190", "s185" }, read(s, "query", { from = 3, count = 2 }))
    assert.same(ids(191, 200), read(s, "time"))
    local around = s:thread("time", { shot = "s16", count = 3 })
    assert.same(
      { 10, 6, ids(15, 17) },
      { around.total, around.at, tables.pluck(around.shots, "id") }
    )
    assert.same(c:like("s200"):without({ "s200" }):ids(), read(s, "visual:x"))
    for _, shot in ipairs { "s1", "s2", "s1" } do
      s:act { type = "focus", shot = shot }
    end
    assert.same({ "s1", "s2", "s200" }, read(s, "history"))
    support.raises("did you mean 'history'", s.thread, s, "histroy")
    support.raises("has no shot 'nope'", s.thread, s, "query", { shot = "nope" })
  end)

  it("read past the part of a ranking that was sorted first", function()
    local large = invented.collection(50, 100)
    local values = mr.random(1):matrix(5000, 3)
    large:import_scores(values, { concepts = { "a", "b", "c" } })
    local s = large:session { saved = false }
    s:act { type = "search", text = "concept:a" }
    local expected = large:concept("a"):ids()
    for _, from in ipairs { 995, 4990, 1 } do
      assert.same(
        table.move(expected, from, from + 19, 1, {}),
        read(s, "query", { from = from, count = 20 })
      )
    end
    local exact = mr.search.model_vectors(large, { examples = "s7" }):without({ "s7" }):ids(999)
    local semantic = read(s, "semantic", { shot = "s7" })
    assert.same(fixture.sorted(exact), fixture.sorted(semantic))
    assert.same({ table.unpack(exact, 1, 10) }, { table.unpack(semantic, 1, 10) })
  end)

  it("are only those that can answer", function()
    for _, bare in ipairs { invented.collection(1, 3), mr.open(support.path("e"), { create = true }) } do
      local s = bare:session()
      s:prepare()
      assert.same({ "query", "time", "history", "marked" }, tables.pluck(s:state().threads, "name"))
      assert.same({ concepts = {}, words = {}, clusters = {}, videos = {} }, s:facets())
      support.raises("has no features yet", s.act, s, { type = "group", by = "cluster" })
    end
  end)

  it("include a user's functions", function()
    local threads = {
      next_two = function(_, id)
        return { "s" .. fixture.position(id) + 1, "gone", "s" .. fixture.position(id) + 2 }
      end,
      unmarked = function(collection, _, s)
        return collection:concept("dog"):without(s:results())
      end,
      wrong = function()
        return 3
      end,
    }
    local s = c:session { saved = false, threads = threads }
    s:act { type = "focus", shot = "s200" }
    assert.same({ "s2", "s3" }, read(s, "next_two", { shot = "s1" }))
    assert.equal("s195", read(s, "unmarked")[1])
    s:act { type = "mark", shots = "s195" }
    assert.equal("s190", read(s, "unmarked")[1])
    support.raises("must return Scores or a list", s.thread, s, "wrong")
    support.raises("'time' already", c.session, c, { threads = { time = print } })
  end)

  it("search by a picture, which feedback then learns from", function()
    local filmed, folder = footage.collection()
    local picture = support.write("still.png", mr.media.png(mr.media.frame(folder .. "/c.mp4")))
    local s = filmed:session()
    assert.equal("shot3_1", s:act({ type = "search", files = picture }).first)
    assert.equal("shot3_1", s:act({ type = "feedback" }).first)
    local clip = { file = folder .. "/b.mp4", start = 1.2, stop = 1.8 }
    assert.equal("shot2_2", s:act({ type = "search", files = clip }).first)
  end)
end)

describe("feedback", function()
  local c = fixture.collection()

  it("is the SVM of the marks against what was passed over, less what is marked", function()
    local s = c:session { saved = false }
    s:act { type = "seen", shots = ids(1, 10) }
    s:act { type = "mark", shots = { "s5", "s10" } }
    s:act { type = "mark", shots = "s11", as = "irrelevant" }
    s:act { type = "feedback" }
    local negatives = tables.extend(ids(1, 4), { "s6", "s7", "s8", "s9", "s11" })
    local expected =
      mr.search.classify(c, { "s5", "s10" }, negatives):without { "s5", "s10", "s11" }
    assert.same(expected:ids(), read(s, "feedback"))
    assert.same(
      fixture.sorted(ids(15, 200, 5)),
      fixture.sorted(read(s, "feedback", { count = 38 }))
    )
    s:act { type = "mark", shots = "s2" }
    assert.same(expected:ids(), read(s, "feedback"))
  end)

  it("takes a user's rule", function()
    local given
    local s = c:session {
      saved = false,
      feedback = function(_, evidence)
        given = tables.merge(evidence, { query = false })
        return evidence.query() * c:concept("night")
      end,
    }
    s:act { type = "search", text = "dog", like = { "s5", "s6" } }
    s:act { type = "seen", shots = ids(4, 10) }
    s:act { type = "mark", shots = "s6", as = "irrelevant" }
    s:act { type = "mark", shots = "s10" }
    s:act { type = "feedback" }
    local passed = { "s4", "s7", "s8", "s9" }
    assert.same(
      { positives = { "s5", "s10" }, irrelevant = { "s6" }, passed = passed, query = false },
      given
    )
    assert.same((s:scores() * c:concept("night")):ids(), s:scores("feedback"):ids())
  end)

  it("learns from the others when a marked shot lacks the feature", function()
    local partly = invented.collection(20, 10)
    partly:import_feature("x", invented.clusters(199, 32, 5, 0.6), { ids = ids(1, 199) })
    for _, rule in ipairs { "svm", "nearest" } do
      local s = partly:session { saved = false, feedback = rule }
      s:act { type = "mark", shots = { "s200", "s5" } }
      assert.equal(0, fixture.position(s:act({ type = "feedback" }).first) % 5)
      assert.same({}, read(s, "visual:x", { shot = "s200" }))
      assert.is_nil(s:about("s200").cluster)
    end
  end)
end)
