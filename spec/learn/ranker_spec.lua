local learn = require("moonreel.learn")
local support = require("spec.support")

describe("mr.learn.svmrank", function()
  local TEXT =
    "# judged\n2 qid:a 1:3 3:1 # first\n0 qid:a 1:1 2:5\n\n1 qid:b 1:40\n0 qid:b 1:30 2:1\n"

  it("reads LETOR files, as Windows saves them too", function()
    for _, text in ipairs { TEXT, "\u{FEFF}" .. TEXT:gsub("\n", "\r\n"):gsub(" q", "\tq") } do
      local items = learn.read_letor(support.write("items.txt", text), { features = 4 })
      assert.same(
        { { 3, 0, 1, 0 }, { 1, 5, 0, 0 }, { 40, 0, 0, 0 }, { 30, 1, 0, 0 } },
        items.features:totable()
      )
      assert.same({ 2, 0, 1, 0 }, items.grades:values())
      assert.same({ "a", "a", "b", "b" }, items.queries)
      assert.equal(" first", items.comments[1])
    end
  end)

  it("ranks within each query, and after saving and loading", function()
    local items, path = learn.read_letor(support.write("items.txt", TEXT)), support.path("ranker")
    local ranker = learn.svmrank(items.features, items.grades, items.queries)
    local scores = ranker:score(items.features, items.queries)
    assert.is_true(scores:get(1) > scores:get(2) and scores:get(3) > scores:get(4))
    assert.equal(scores:slice(3), ranker:score(items.features:slice(3)))
    ranker:save(path)
    assert.equal(scores, learn.load(path):score(items.features, items.queries))
    support.raises("the ranker has 3", ranker.score, ranker, { { 1 } })
  end)

  it("explains bad input", function()
    for text, problem in pairs {
      ["1 qid:1 1:2\n1 2:3"] = "items:2: expected a query",
      ["1 qid:1 1:0,5"] = "items:1: expected a finite value",
      ["1 qid:1 2:1 1:1"] = "and rise",
      ["1 qid:1 99999999999999999999:1"] = "more than 10000 features",
      ["# nothing"] = "holds no items",
    } do
      support.raises(problem, learn.read_letor, support.write("items", text))
    end
    local rows = { { 1 }, { 2 } }
    support.raises("no order to learn", learn.svmrank, rows, { 1, 0 }, { "a", "b" })
    support.raises("but 1 queries", learn.svmrank, rows, { 1, 0 }, { 1 })
    support.raises("grades include NaN", learn.svmrank, rows, { 1, 0 / 0 }, { 1, 1 })
    support.raises("did you mean 'cost'", learn.svmrank, rows, { 1, 0 }, { 1, 1 }, { cots = 1 })
  end)

  support.with_data("mq2008", function(folder)
    it(
      "reaches the objective that LIBLINEAR reaches on the pairs of MQ2008's fourth fold",
      function()
        local items = learn.read_letor {
          folder .. "/S4.txt.gz",
          folder .. "/S5.txt.gz",
          folder .. "/S1.txt.gz",
        }
        local opts = { cost = 0.2, per_query = false, scale = false }
        assert.near(
          10.87,
          learn.svmrank(items.features, items.grades, items.queries, opts).objective,
          0.01
        )
      end
    )
  end)
end)
