local eval = require("moonreel.eval")
local support = require("spec.support")

describe("qrels", function()
  it("are written from a table, in order", function()
    local path = support.path("qrels")
    eval.write_qrels(path, { [2] = { b = 1, a = -1 }, [10] = { c = 0 } })
    assert.equal("10 0 c 0\n2 0 a -1\n2 0 b 1\n", support.read(path))
  end)

  it("keep their strata through a gzipped file", function()
    local path = support.path("qrels.gz")
    eval.write_qrels(path, support.write("qrels", "1 0 a 1 1\n1 0 b 2 -1\n"))
    local qrels = eval.read_qrels(path)
    assert.same({ true, -1, 2 }, { qrels.stratified, qrels.judgements["1"]:get("b") })
  end)

  it("follow TRECVID's numbering only where nothing else matches", function()
    local qrels = eval.qrels { [1661] = {}, [1003] = {}, [221] = {} }
    assert.same({ "0221", "3", "661" }, eval.match_topics(qrels, { "661", "3", "0221" }).topics)
    assert.same(qrels.topics, eval.match_topics(qrels, { "661", "221" }).topics)
  end)

  it("are not empty", function()
    support.raises("holds no judgements", eval.read_qrels, support.write("qrels", "\n"))
  end)
end)
