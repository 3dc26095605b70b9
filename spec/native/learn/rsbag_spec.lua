local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local native = require("moonreel.native.learn")
local reference = require("spec.native.learn.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("RS-Bag's steps", function()
  local rows, labels = labelled.clusters(90, 3, { noise = 1.3 })
  local space = native.rsbag_space(rows, "deviation")
  local offsets = tables.map(space.values:row(1), function(mean, k)
    return -mean * space.values:get(2, k)
  end)
  local normalised = native.affine(rows, space.values:row(2), offsets)

  local function part_of(model, gamma)
    local machines = { { model.rows:rows(), gamma, model.bias, 1, 1 } }
    return tables.merge(model, { space = space, support = rows, machines = machines })
  end

  it("draws as many positives as negatives, and no unlabelled example", function()
    local some = base.stack { labels:slice(1, 60), base.filled(30, 3, 0, "i8") }
    local draws = native.rsbag_draw(some, 200, 7)
    for c = 1, 3 do
      local own, signs = draws:columns({ c }):values(), some:columns({ c }):values()
      assert.equal(400, reference.dot(own, signs))
      assert.equal(0, labelled.mean(own))
    end
    assert.equal(base.filled(30, 3, 0, "i32"), draws:slice(61))
    assert.are_not.equal(draws, native.rsbag_draw(some, 200, 8))
  end)

  it("normalises to a mean squared distance of 1", function()
    assert.near(1, labelled.mean(native.squared_distances(normalised):values()), 1e-4)
  end)

  it("gives svm-train's decision values on the bootstrap sample, repeats included", function()
    local draws, sample = native.rsbag_draw(labels:columns { 1 }, 40, 1), {}
    for i, count in ipairs(draws:values()) do
      for _ = 1, math.abs(count) do
        sample[#sample + 1] = i
      end
    end
    local signs, flags = labels:take(sample):columns({ 1 }):values(), { "-c", 0.5, "-w1", 3 }
    local expected = reference.svm_train(normalised:take(sample):totable(), signs, 2, flags)
    local grid = { spaces = { space }, gammas = { 2 }, ratios = { 3 }, costs = { 0.5 } }
    support.each_variant(function()
      local model = native.rsbag_train(rows, draws, grid, { 1 })[1]
      support.assert_close(
        expected,
        native.rsbag_score(part_of(model, 2), rows:take(sample), 1),
        3e-3
      )
    end)
  end)

  it("cross-validates its grid as LIBSVM does, and keeps the best point", function()
    local grid = { spaces = { space }, gammas = { 0.5, 8 }, ratios = { 1 }, costs = { 0.3, 3, 30 } }
    local folds = base.matrix(
      tables.map(labels:totable(), function(_, i)
        return base.filled(1, 3, (i - 1) // 30 + 1):values()
      end),
      "i8"
    )
    local models, ap = native.rsbag_train(rows, labels, grid, { 1, 1, 1 }, folds)
    for g, gamma in ipairs(grid.gammas) do
      local kernel = reference.gaussian(normalised, gamma)
      local scores = native.svm_validate(kernel, labels, folds, grid.costs, { balanced = false })
      for step = 0, 2 do
        local by_fold = tables.map({ 0, 30, 60 }, function(before)
          local first = 90 * step + before + 1
          return native.ap(scores:slice(first, first + 29), labels:slice(before + 1, before + 30))
        end)
        local expected = native.summarise(base.matrix(by_fold)).mean
        support.assert_close(expected, ap:columns { 3 * g + step - 2 }, 0.005)
      end
    end
    for c, model in ipairs(models) do
      assert.equal(math.max(table.unpack(ap:row(c))), ap:get(c, model.point))
    end
  end)

  it("selects in the given order, or by what each model adds", function()
    local truth = { 1, 1, -1, -1 }
    local scores = { { 2, 0, 1, 0 }, { -9, -9, 9, 9 }, { 0, 2, 0, 1 } }
    assert.same({ 1 }, native.rsbag_select(scores, truth, { 1, 2, 3 }, false):values())
    assert.same({ 1, 3 }, native.rsbag_select(scores, truth, { 1, 2, 3 }, true):values())
  end)

  it("refuses grids and models that do not fit", function()
    local grid = { spaces = { space }, gammas = { 1 }, ratios = { 1 }, costs = { 1 } }
    local part = part_of(native.rsbag_train(rows, labels, grid, { 1, 1, 1 })[1], 1)
    support.raises("not from 1 to 1", native.rsbag_train, rows, labels, grid, { 1, 2, 1 })
    grid.costs = { 2, 1 }
    support.raises("must ascend", native.rsbag_train, rows, labels, grid, { 1, 1, 1 })
    support.raises("expected a matrix of 2 x 1", native.rsbag_score, part, rows:columns { 1 }, 1)
    part.machines = { { 1000, 1, 0, 1, 1 } }
    support.raises("does not match its terms", native.rsbag_score, part, rows, 1)
  end)
end)
