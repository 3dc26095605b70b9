local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local support = require("spec.support")

-- The log-probabilities of one row, in doubles.
local function forward(sizes, weights, units)
  local offset = 0
  for layer = 2, #sizes do
    local sums, width = {}, sizes[layer]
    for out = 1, width do
      sums[out] = weights[offset + #units * width + out]
      for index, unit in ipairs(units) do
        sums[out] = sums[out] + unit * weights[offset + (index - 1) * width + out]
      end
      if layer < #sizes then sums[out] = 1 / (1 + math.exp(-sums[out])) end
    end
    offset, units = offset + (#units + 1) * width, sums
  end
  local total = 0
  for _, sum in ipairs(units) do
    total = total + math.exp(sum)
  end
  for class, sum in ipairs(units) do
    units[class] = sum - math.log(total)
  end
  return units
end

describe("the perceptron", function()
  local sizes, classes = { 4, 6, 5, 3 }, { 1, 3, 2, 2, 3 }
  local rows = base.random(1):matrix(5, 4, "normal")
  local weights = base.random(2):matrix(5 * 6 + 7 * 5 + 6 * 3, 1, "normal"):values()

  local function loss()
    local total = 0
    for row, class in ipairs(classes) do
      total = total - forward(sizes, weights, rows:row(row))[class] / #classes
    end
    return total
  end

  it("scores by its formula", function()
    local scores = native.perceptron_score(sizes, rows, weights)
    support.assert_close(forward(sizes, weights, rows:row(4)), scores:row(4), 1e-5)
  end)

  it("back-propagates the numerical gradient of every weight", function()
    local gradient, own_loss = native.perceptron_gradient(sizes, rows, weights, classes)
    assert.near(loss(), own_loss, 1e-5)
    for index, weight in ipairs(weights) do
      weights[index] = weight + 1e-5
      local above = loss()
      weights[index] = weight - 1e-5
      assert.near((above - loss()) / 2e-5, gradient:get(index), 1e-6)
      weights[index] = weight
    end
  end)

  it("learns exclusive or, the same on any number of threads", function()
    local corners, truths = { { -1, -1 }, { -1, 1 }, { 1, -1 }, { 1, 1 } }, { 1, 2, 2, 1 }
    local function train()
      local opts = { steps = 200, batch = 300, rate = 0.05, noise = 0.1 }
      return native.perceptron_train({ 2, 8, 8, 2 }, corners, truths, opts)
    end
    local learnt = support.with_threads(1, train)
    assert.equal(learnt, support.with_threads(3, train))
    for row, scores in ipairs(native.perceptron_score({ 2, 8, 8, 2 }, corners, learnt):totable()) do
      assert.is_true(math.exp(scores[truths[row]]) > 0.95)
    end
  end)

  it("refuses wrong shapes and classes", function()
    support.raises("rows of 4 values", native.perceptron_score, sizes, { { 1 } }, weights)
    support.raises("83 weights", native.perceptron_score, sizes, rows, { 1 })
    support.raises(
      "class 2 has no example",
      native.perceptron_train,
      sizes,
      rows,
      { 1, 1, 1, 3, 3 }
    )
    support.raises("a class for each", native.perceptron_train, sizes, rows, { 1 })
    support.raises("from 1 to 8 layers", native.perceptron_train, { 4 }, rows, classes)
  end)
end)
