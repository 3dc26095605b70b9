local eval = require("moonreel.eval")
local support = require("spec.support")

describe("evaluate", function()
  local qrels = { [1] = { a = 1, b = 0 }, [2] = { a = 1 }, [3] = { a = 0 } }
  local run = { [1] = { a = 1, b = 2 }, [3] = { a = 1 }, [9] = { a = 1 } }

  it("states which topics it averages", function()
    local result = eval.evaluate(run, qrels, { measures = "map" })
    assert.same(
      { { "1", "2", "3" }, { "2" }, { "9" } },
      { result.topics, result.unanswered, result.unjudged }
    )
    assert.same({ 0.5, 0.5 / 3 }, { result.per_topic["1"].map, result.all.map })
    assert.equal(0.25, eval.evaluate(run, qrels, { unanswered = "skip" }).all.map)
    assert.equal("map                   \tall\t0.1667", tostring(result))
  end)

  it("keeps 01 and 1 apart", function()
    support.raises("no topic is judged", eval.evaluate, { ["01"] = { a = 1 } }, qrels)
  end)

  it("counts the documents outside a run and its judgements for utility", function()
    local result = eval.evaluate(run, qrels, { measures = "utility.0,0,0,1", documents = 10 })
    assert.equal(8, result.per_topic["1"]["utility_0,0,0,1"])
  end)

  support.with_data("fusion-clef2015", function(folder)
    it("gives the organisers' figures for a submitted run", function()
      local path = folder .. "/runs/ECNU_EN_Run.3.dat.gz"
      local result = eval.evaluate(path, folder .. "/qrels.graded.txt.gz", { depth = 1000 })
      local compared = 0
      for name, topic, value in
        support.read(folder .. "/published/ECNU_EN_Run.3.eval"):gmatch("(%S+)%s+(%S+)%s+([%d.]+)\n")
      do
        if not name:find("^iprec") then -- version 9 rounds recall levels another way
          assert.near(tonumber(value), (result.per_topic[topic] or result.all)[name], 0.000051)
          compared = compared + 1
        end
      end
      assert.is_true(compared > 1000)
    end)
  end)
end)
