local helper = require("spec.support.scores")
local mr = require("moonreel")
local support = require("spec.support")

describe("moonreel fuse", function()
  local runs, judged = helper.rival_runs(4, tostring)
  local a, b, qrels = support.path("a.run.gz"), support.path("b.run"), support.path("qrels.txt")
  mr.write_run(a, runs[1])
  mr.write_run(b, runs[2])
  mr.eval.write_qrels(qrels, judged)

  local function fuse(...)
    local output, said, status = support.moonreel("fuse", ...)
    assert.equal(0, status, said)
    return mr.read_run(support.write("fused.run", output)), said
  end

  it("writes a TREC run", function()
    local run = fuse(a, b, "--weights", "3,1", "--top", "2")
    assert.same({ "wsum", { "1", "2", "3", "4" } }, { run.name, run.topics })
    helper.assert_scores({ x = 3, z = 2 }, run.scores["4"])
    assert.equal(2 / 12, fuse(a, b, "-m", "rrf", "-p", "k=10").scores["1"]:get("z"))
  end)

  it("fuses a TRECVID submission with a TREC run of the same topics", function()
    local submission, plain = support.path("a.xml"), support.path("plain.run")
    mr.write_run(submission, { ["1661"] = { x = 2, y = 1 } })
    mr.write_run(plain, { ["1661"] = { z = 2, y = 1 } })
    local run = fuse(submission, plain)
    assert.same({ { "1661" }, 3 }, { run.topics, #run.scores["1661"] })
  end)

  it("warns of a tuned name that the rule never reads", function()
    local rule = support.write("first.lua", "return function(s, p) return s[1] * (p.w or 1) end")
    local _, said = fuse(a, b, "-m", rule, "--tune", "ww=1,-1", "--qrels", qrels)
    assert.equal(1, select(2, said:gsub("no value of ww changes the measure", "")))
  end)

  it("tunes a rule from a file", function()
    local rule = support.write("my rule.lua", "return function(s, p) return s[1] * p.w + s[2] end")
    local run, said = fuse(a, b, "--method", rule, "--tune", "w=0:2:0.5", "--qrels", qrels)
    assert.matches("w=1.5", said, 1, true)
    assert.same({ "my_rule", "x" }, { run.name, run.scores["1"]:ids()[1] })
  end)

  it("keeps very close scores apart, also for a reader of 32-bit floats", function()
    local close = support.write("close.run", "1 Q0 a 1 1.0000000000000002 t\n1 Q0 b 2 1 t\n")
    helper.assert_scores({ a = 1 + 2 ^ -52, b = 1 }, fuse(close, "--norm", "raw").scores["1"], 0)
    helper.assert_scores(
      { a = 2, b = 1 },
      fuse(close, "--norm", "raw", "--rank-scores").scores["1"]
    )
  end)

  it("explains mistakes, and writes nothing", function()
    local broken = support.write("broken.run", "1 Q0 a 1 1 t\n1 Q0 b 2 high t\n")
    for _, case in ipairs {
      { 2, "did you mean 'combmnz'", "--method", "combnmz" },
      { 2, "did you mean 'zscore'", "--norm", "zscor" },
      { 1, "needs qrels", "--method", "probfuse" },
      { 1, "only for a method that is tuned", "--measure", "P_10" },
      { 1, "no topic is judged", "-m", "ibm", "--qrels", support.write("other.txt", "9 0 x 1\n") },
      { 1, "broken.run:2:", broken },
      { 1, "must end with: return", "--method", support.write("empty.lua", "") },
    } do
      local output, said, status = support.moonreel("fuse", a, b, table.unpack(case, 3))
      assert.same({ "", case[1] }, { output, status })
      assert.matches(case[2], said, 1, true)
    end
  end)
end)
