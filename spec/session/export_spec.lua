local fixture = require("spec.session.fixture")
local json = require("dkjson")
local mr = require("moonreel")
local support = require("spec.support")

local ids, sorted = fixture.ids, fixture.sorted

describe("a session's marks", function()
  local c = fixture.collection()
  local s = c:session { name = "7" }
  s:act { type = "seen", shots = ids(1, 4) }
  s:act { type = "mark", shots = { "s51", "s1", "s101", "s151" } }
  s:act { type = "mark", shots = "s6", as = "irrelevant" }

  local function export(...)
    return support.moonreel("export", c.path, "session", ...)
  end

  it("are a run in the order of marking, filled up from feedback", function()
    local run = mr.read_run(support.write("run", s:export { fill = 39 })).scores["7"]
    assert.same({ "s51", "s1", "s101", "s151" }, run:ids(4))
    assert.same(sorted { "s1", table.unpack(ids(11, 196, 5)) }, sorted(run:ids()))
    assert.equal(4, #s:results(2))
  end)

  it("are qrels", function()
    local marked = "9 0 s1 1\n9 0 s101 1\n9 0 s151 1\n%s9 0 s51 1\n9 0 s6 0\n"
    assert.equal(marked:format(""), s:export { format = "qrels", topic = 9 })
    local passed = "9 0 s2 0\n9 0 s3 0\n9 0 s4 0\n"
    assert.equal(marked:format(passed), s:export { format = "qrels", topic = 9, passed = true })
  end)

  it("come back from the exported log", function()
    local again = c:session { saved = false }
    for line in s:export({ format = "log" }):gmatch("[^\n]+") do
      again:act(json.decode(line).action)
    end
    assert.same(s:state(), again:state())
    assert.same(s:results(50):ids(), again:results(50):ids())
  end)

  it("become a detector, which never replaces another unasked", function()
    local made = s:make_detector("second class")
    assert.same({ 4, 4 + 19 }, { made.positives, made.negatives })
    local best = s:act({ type = "search", text = 'concept:"second class"' }).first
    assert.equal(1, fixture.position(best) % 5)
    support.raises("there is a concept 'dog' already", s.make_detector, s, "dog")
    support.raises("mark a shot", s.make_detector, c:session { saved = false }, "new")
  end)

  it("are exported by the command, a topic for each session", function()
    c:session({ name = "8" }):act { type = "mark", shots = ids(2, 200, 25) }
    local output, _, status = export("--format", "qrels")
    assert.same(
      { { "7", "8" }, 0 },
      { mr.read_qrels(support.write("qrels", output)).topics, status }
    )
    assert.equal(s:export { fill = 10, topic = "x" }, (export("7", "--fill", "10", "--topic", "x")))
    assert.matches("^8: 8 shots found", (export("8", "--format", "summary")))
    assert.matches(
      "learnt 'third' from 8 positives",
      select(2, export("8", "--detector", "third")),
      nil
    )
    assert.equal(200, #c:concept("third"))
    assert.equal(2, select(3, export("--topic", "1")))
    assert.matches("unknown session 'nine'", (select(2, export("nine"))))
  end)
end)
