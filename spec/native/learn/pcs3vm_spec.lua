local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local native = require("moonreel.native.learn")
local reference = require("spec.native.learn.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function gram(rows)
  return native.product(rows, rows, { transpose_b = true })
end

describe("the rank-one eigen-solver", function()
  it("finds the leading orthonormal eigenvectors, with ties and zeros", function()
    for seed = 1, 100 do
      local random, diagonal, v = base.random(seed), {}, {}
      local n = random:integer(12)
      for j = n, 1, -1 do
        diagonal[j] = (diagonal[j + 1] or 0) + (random:integer(3) > 1 and random:uniform() or 0)
        v[j] = random:integer(4) > 1 and random:normal() or 0
      end
      local values, vectors = native.rank_one_eigen(diagonal, v, n)
      local products = gram(vectors)
      for k, vector in ipairs(vectors:totable()) do
        assert.is_true(k == 1 or values:get(1, k) <= values:get(1, k - 1) + 1e-12)
        local along, residuals, identity = reference.dot(v, vector), {}, {}
        for j = 1, n do
          residuals[j] = (diagonal[j] - values:get(1, k)) * vector[j] + along * v[j]
          identity[j] = j == k and 1 or 0
        end
        assert.near(0, reference.dot(residuals, residuals), 1e-20)
        support.assert_close(identity, products:row(k), 1e-10)
      end
      assert.equal(vectors:slice(1, 1), select(2, native.rank_one_eigen(diagonal, v, 1)))
    end
  end)
end)

describe("PCS3VM", function()
  local COUNT, DIMS = 70, 4
  local rows, all = labelled.clusters(COUNT, 3, { noise = 1.3 })
  local labels = base.stack { all:slice(1, 30), base.filled(COUNT - 30, 3, 0, "i8") }
  local kernel = reference.gaussian(rows, 0.1)
  local mean, axes, variances = native.kernel_basis(kernel)
  local z = native.project(kernel, mean, axes)

  local function fit(opts)
    opts = tables.merge({ dims = DIMS }, opts)
    local directions, reports = native.pcs3vm(z, gram(z), variances, labels, opts)
    local biases = tables.pluck(reports, "bias")
    return reference.decisions(z, directions:transpose(), biases), reports, directions
  end

  local function libsvm(points)
    local products = gram(points)
    return reference.decisions(
      products,
      native.svm_train(products, labels, { 1, 1, 1 }, { tolerance = 1e-7 })
    )
  end

  it("has coordinates that reproduce the centred kernel", function()
    support.assert_close(base.matrix(reference.centred(kernel), "f64"), gram(z), 1e-9)
    support.assert_close(
      variances,
      tables.map(native.summarise(z).deviation, function(deviation)
        return deviation ^ 2
      end),
      1e-7
    )
  end)

  it("gets the same coordinates from Nystrom's route when every point is a landmark", function()
    local own_mean, own_axes = native.linear_basis(kernel, kernel)
    support.assert_close(gram(z), gram(native.project(kernel, own_mean, own_axes)), 1e-7)
  end)

  it("agrees with the dense generalised eigenproblem", function()
    local _, reports, directions = fit { rounds = 1 }
    local _, dense_reports, dense = fit { rounds = 1, dense = true }
    support.assert_close(tables.pluck(dense_reports, "bound"), tables.pluck(reports, "bound"), 1e-9)
    support.assert_close(dense, directions, 1e-5) -- the SVM's own tolerance is 1e-6
    support.assert_close(fit { dense = true }, (fit()), 1e-4)
  end)

  it("raises its bound in every round, never past the objective, until the two meet", function()
    local previous
    for rounds = 1, 30 do
      local reports = select(2, fit { rounds = rounds })
      for c, report in ipairs(reports) do
        assert.is_true(report.bound <= report.objective + 1e-6)
        assert.is_true(not previous or report.bound >= previous[c].bound)
      end
      previous = reports
    end
    for _, report in ipairs(previous) do
      assert.is_true(report.rounds > 1 and report.bound > 0.99 * report.objective)
    end
  end)

  it("is LIBSVM's SVM at a tiny rho, and PCA followed by it at a huge one", function()
    support.each_variant(function()
      support.assert_close(libsvm(z), fit { rho = 1e-6 }, 1e-4)
      support.assert_close(libsvm(z:columns(base.sequence(1, DIMS))), fit { rho = 1e6 }, 1e-4)
    end)
  end)

  it("refuses what it cannot use", function()
    support.raises("all alike", native.kernel_basis, base.filled(4, 4, 1))
    support.raises("is empty", native.linear_basis, base.filled(0, 4, 1))
    support.raises("must descend", native.rank_one_eigen, { 1, 2 }, { 1, 1 }, 1)
    support.raises(
      "expected a matrix of 70 x 3",
      native.pcs3vm,
      z,
      gram(z),
      variances,
      all:slice(2)
    )
  end)
end)
