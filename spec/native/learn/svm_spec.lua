local base = require("moonreel.native.base")
local labelled = require("spec.support.labelled")
local native = require("moonreel.native.learn")
local reference = require("spec.native.learn.reference")
local support = require("spec.support")

local function column(values, type)
  return base.matrix(values, type):transpose()
end

local gaussian, decisions = reference.gaussian, reference.decisions

describe("the SVM", function()
  local rows, labels = labelled.clusters(90, 3, { noise = 1.2 })
  local kernel = gaussian(rows, 0.1)

  it("gives svm-train's decision values, whichever class comes first", function()
    local ours =
      decisions(kernel, native.svm_train(kernel, labels, { 2, 2, 2 }, { tolerance = 1e-7 }))
    for c = 1, 2 do
      local weights = { "-c", 2, "-w1", 90 / (2 * 30), "-w-1", 90 / (2 * 60) }
      local official =
        reference.svm_train(rows:totable(), labels:columns({ c }):values(), 0.1, weights)
      support.assert_close(official, ours:columns { c }, 1e-4)
      assert.is_true(native.ap(ours, labels)[c] > 0.8)
    end
  end)

  it("validates as training without each fold does", function()
    local assignment = {}
    for i = 1, 90 do
      assignment[i] = i // 3 % 4
    end
    local one, costs, exact = labels:columns { 2 }, { 0.5, 300, 1000 }, { tolerance = 1e-6 }
    local held_out = native.svm_validate(kernel, one, column(assignment), costs, exact)
    for step, cost in ipairs(costs) do
      for fold = 1, 3 do
        local kept = one:values()
        for i = 1, 90 do
          if assignment[i] == fold then kept[i] = 0 end
        end
        local expected = decisions(kernel, native.svm_train(kernel, column(kept), { cost }, exact))
        for i = 1, 90 do
          local value = held_out:get((step - 1) * 90 + i)
          if assignment[i] == fold then assert.near(expected:get(i), value, 1e-3) end
          assert.equal(assignment[i] == 0, value ~= value)
        end
      end
    end
  end)

  it("answers with the only class that it is given", function()
    local coefficients, biases = native.svm_train(kernel, base.filled(90, 1, -1), { 1 })
    assert.same({ base.filled(90, 1, 0), { -1 } }, { coefficients, biases })
  end)

  it("refuses bad kernels and costs", function()
    support.raises("90 x 90", native.svm_train, kernel:slice(2), labels, { 1, 1, 1 })
    support.raises("NaN", native.svm_train, base.filled(90, 90, 0 / 0), labels, { 1, 1, 1 })
    support.raises("above 0", native.svm_train, kernel, labels, { 1, 0, 1 })
  end)
end)

describe("average precision", function()
  it("follows its definition, with ties sharing the precision at their end", function()
    for seed = 1, 20 do
      local random, scores, labels = base.random(seed), { 1 }, { 1 }
      for i = 2, 30 do
        scores[i], labels[i] = random:integer(12), random:integer(3) - 2
      end
      local precisions = {}
      for i = 1, 30 do
        local hits, seen = 0, 0
        for j = 1, 30 do
          if scores[j] >= scores[i] and labels[j] ~= 0 then
            hits, seen = hits + math.max(labels[j], 0), seen + 1
          end
        end
        if labels[i] > 0 then precisions[#precisions + 1] = hits / seen end
      end
      assert.near(labelled.mean(precisions), native.ap(column(scores), column(labels))[1], 1e-12)
    end
  end)
end)

describe("Platt's calibration", function()
  local scores = column { -2, -1, -0.5, 0.5, 1, 2 }

  it("finds the known optimum", function()
    local a, b = native.platt(scores, column { -1, -1, 1, -1, 1, 1 })
    support.assert_close({ -0.630415, 0 }, { a[1], b[1] }, 1e-5)
  end)

  it("falls back on the prior rather than reverse the ranking", function()
    local a, b = native.platt(scores, column { 1, 1, -1, -1, -1, -1 })
    support.assert_close({ -1, math.log(5 / 3) }, { a[1], b[1] }, 1e-12)
  end)
end)
