local Examples = require("moonreel.learn.examples")
local Problem = require("moonreel.learn.problem")
local base = require("moonreel.native.base")
local budget = require("moonreel.learn.budget")
local labelled = require("spec.support.labelled")
local learn = require("moonreel.learn")
local native = require("moonreel.native.learn")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("the memory budget", function()
  local rows, labels = labelled.clusters(300, 3, { noise = 0.9 })
  local unseen, truth = labelled.clusters(150, 3, { noise = 0.9, seed = 2 })
  local MEMORY = 4e-4

  for _, method in ipairs { "svm", "pcs3vm", "srkda", "mkfda" } do
    it("lets " .. method .. " go on past it, nearly as well, and says so", function()
      local said, model = support.logged(function()
        return learn.fit(rows, labels, { method = method, memory = MEMORY })
      end)
      assert.matches("300 examples exceed the memory budget of 0.0004 GB", said)
      assert.matches("^mean of %d models", model:describe())
      local exact, path = learn.fit(rows, labels, { method = method }), support.path("model")
      support.assert_close(
        learn.ap(exact:score(unseen), truth),
        learn.ap(model:score(unseen), truth),
        0.04
      )
      model:save(path)
      support.assert_close(model:score(unseen), learn.load(path):score(unseen), 1e-4)
    end)
  end

  it("gives the mean of the exact models of the parts", function()
    local opts =
      { cost = 1, gamma = 1, calibrate = false, tolerance = 1e-6, kernel = "precomputed" }
    local kernel = learn.kernel("rbf", rows, nil, 0.1)
    local problem = Problem.new(
      learn.examples(kernel, { kernel = "precomputed" }),
      labels,
      base.sequence(1, 300),
      1
    )
    local parts =
      budget.divide(problem, budget.capacity(problem, require("moonreel.learn.svm"), MEMORY))
    local decisions = tables.map(parts, function(part)
      return learn
        .fit(kernel:take(part):columns(part), labels:take(part), opts)
        :decide(kernel:columns(part))
    end)
    local model = learn.fit(kernel, labels, tables.merge(opts, { memory = MEMORY }))
    support.assert_close(native.merge(decisions, "mean"), model:decide(kernel), 1e-4)
  end)

  it("uses every example, and gives each part the whole of a rare class", function()
    local rare =
      native.assemble(300, 1, { { values = base.filled(5, 1, 1), rows = { 2, 3, 5, 7, 11 } } }, -1)
    local signs, seen = base.beside { labels, rare:astype("i8") }, {}
    for _, part in
      ipairs(budget.divide(Problem.new(learn.examples(rows), signs, base.sequence(1, 300), 1), 60))
    do
      local has = tables.invert(part)
      assert.is_true(#part <= 60 and has[2] and has[3] and has[5] and has[7] and has[11] ~= nil)
      seen = tables.merge(seen, has)
    end
    assert.equal(300, #tables.keys(seen))
  end)

  it("reads only a part's rows at a time", function()
    local many, classes = labelled.clusters(1500, 2)
    local most, features = 0, { { name = "x", kernel = "rbf", dims = 6, weight = 1 } }
    local examples = Examples.new(1500, features, function(_, some)
      most = math.max(most, some:rows())
      return many:take(some)
    end)
    learn.fit(examples, classes, { memory = 0.01, cost = 1, gamma = 1, calibrate = false })
    assert.is_true(most > 400 and most < 600)
    support.raises("raise `memory`", learn.fit, rows, labels, { memory = 1e-5 })
  end)
end)
