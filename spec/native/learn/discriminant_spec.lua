local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local native = require("moonreel.native.learn")
local reference = require("spec.native.learn.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local dot, apply = reference.dot, reference.apply

local function column(matrix, index)
  return matrix:columns({ index }):values()
end

describe("SR-KDA", function()
  local rows, labels = labelled.clusters(30, 3, { noise = 1.5 })
  local kernel = reference.gaussian(rows, 0.1)

  it("solves (K + delta I) c = t for every concept, across several panels of the factor", function()
    local many, classes = labelled.clusters(450, 3)
    local large = reference.gaussian(many, 0.3):astype("f64")
    local coefficients = native.srkda(large, classes, 0.01)
    local fitted = native.product(large, coefficients)
    for c = 1, 3 do
      local sums = tables.map(column(fitted, c), function(value, i)
        return value + 0.01 * coefficients:get(i, c)
      end)
      support.assert_close(reference.response(column(classes, c)), sums, 1e-9)
    end
  end)

  it("fits the responses as delta vanishes", function()
    local fitted = native.product(kernel:astype("f64"), native.srkda(kernel, labels, 1e-9))
    support.assert_close(reference.response(column(labels, 1)), column(fitted, 1), 1e-6)
  end)

  it("trains each concept on its own labelled examples", function()
    local partial, kept = labels:totable(), base.sequence(6, 30)
    for i = 1, 5 do
      partial[i][2] = 0
    end
    local system, response =
      kernel:take(kept):columns(kept), reference.response(column(labels:take(kept), 2))
    local expected =
      tables.extend({ 0, 0, 0, 0, 0 }, reference.solve(system:totable(), 0.1, response))
    support.assert_close(expected, column(native.srkda(kernel, partial, 0.1), 2), 1e-10)
  end)

  it("leaves groups out exactly as refitting does", function()
    local groups, response = {}, reference.response(column(labels, 1))
    for i = 1, 30 do
      groups[i] = i * i % 7
    end
    local scores = native.srkda(kernel, labels, 0.1, groups)
    for i = 1, 30 do
      local kept = tables.filter(tables.keys(groups), function(other)
        return groups[other] ~= groups[i]
      end)
      local targets = base.matrix(response, "f64"):columns(kept):values()
      local refitted = reference.solve(kernel:take(kept):columns(kept):totable(), 0.1, targets)
      assert.near(dot(kernel:columns(kept):row(i), refitted), scores:get(i, 1), 1e-10)
    end
  end)

  it("refuses what it cannot solve", function()
    support.raises(
      "not positive definite",
      native.srkda,
      { { 0, 1 }, { 1, 0 } },
      { { 1 }, { -1 } },
      0.1
    )
    support.raises("expected a matrix of 30 x 30", native.srkda, rows, labels, 0.1)
    support.raises("expected 30 groups", native.srkda, kernel, labels, 0.1, { 1 })
  end)
end)

describe("MK-FDA", function()
  local rows, labels = labelled.clusters(36, 3, { noise = 1 })
  local kernels = {
    reference.gaussian(rows:columns { 1, 2, 3 }, 0.2),
    reference.gaussian(rows:columns { 4, 5 }, 0.5),
    native.dot_products(rows:columns { 6 }),
    reference.gaussian(base.random(3):matrix(36, 4), 0.5),
  }
  local centred = tables.map(kernels, reference.centred)

  -- F, the slopes s, and the training scores at some weights, by a direct solve.
  local function solved(weights, concept)
    local sum = tables.map(centred[1], function(row, i)
      return tables.map(row, function(_, k)
        return dot(weights, tables.pluck(tables.pluck(centred, i), k))
      end)
    end)
    local response = reference.response(column(labels, concept))
    local c = reference.solve(sum, 0.1, response)
    return dot(response, c),
      tables.map(centred, function(kernel)
        return dot(c, apply(kernel, c))
      end),
      apply(sum, c)
  end

  local function norm(values, p)
    if p == math.huge then return math.max(table.unpack(values)) end
    local sum = 0
    for _, value in ipairs(values) do
      sum = sum + value ^ p
    end
    return sum ^ (1 / p)
  end

  for _, p in ipairs { 1, 4 / 3, 2, 4 } do
    it(("closes the gap with weights of norm 1, for p = %.2f"):format(p), function()
      local solution = native.mkfda(kernels, labels, { p = p })
      for c = 1, 3 do
        local weights = column(solution.weights, c)
        local objective, slopes, expected = solved(weights, c)
        assert.near(1, norm(weights, p), 1e-12)
        assert.is_true(norm(slopes, p / (p - 1)) - dot(weights, slopes) <= 2e-4 * objective)
        local powers = tables.map(slopes, function(slope)
          return p > 1 and slope ^ (1 / (p - 1))
        end)
        for j = 1, p > 1 and #kernels or 0 do
          assert.near(powers[j] / norm(powers, p), weights[j], 0.03)
        end
        for i, score in ipairs(expected) do
          local products = tables.map(kernels, function(kernel)
            return dot(kernel:row(i), column(solution.coefficients, c))
          end)
          assert.near(
            score,
            solution.bias:get(1, c) + dot(products, column(solution.multipliers, c)),
            1e-3
          )
        end
      end
    end)
  end

  it("weighs a kernel and its multiple equally, and a constant one not at all", function()
    local library =
      { kernels[1], native.blend({ kernels[1] }, { 64 }), base.filled(36, 36, 2), kernels[2] }
    local weights = column(native.mkfda(library, labels).weights, 1)
    assert.near(weights[1], weights[2], 1e-9)
    assert.equal(0, weights[3])
    support.raises("every kernel is constant", native.mkfda, { library[3] }, labels)
    support.raises("expected kernels of 36 x 36", native.mkfda, { rows }, labels)
  end)
end)
