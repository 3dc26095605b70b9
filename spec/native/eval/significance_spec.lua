local eval = require("moonreel.eval")
local support = require("spec.support")

local function systems(topics, shift)
  local a, b = {}, {}
  for i = 1, topics do
    a[i] = i * 37 % 101 / 101
    b[i] = i * 53 % 89 / 89 * 0.5 + i * 37 % 101 / 202 + shift
  end
  return a, b
end

describe("significance tests", function()
  it("give the p-values of scipy.stats.ttest_rel", function()
    for _, case in ipairs {
      { 2, 0.1, 0.9280371768789469 },
      { 5, 0.1, 0.2259560170530498 },
      { 14, 0.1, 0.010594294710891723 },
      { 14, 0, 0.42672218327333744 },
      { 50, 0.05, 0.0734506316704723 },
      { 50, 0.3, 2.4671242032225562e-14 },
      { 5000, 0.005, 0.10202389628177376 },
    } do
      assert.near(case[3], eval.t_test(systems(case[1], case[2])), 1e-9 * case[3])
    end
  end)

  it("give the exact p-values of scipy.stats.permutation_test on few topics", function()
    for _, case in ipairs {
      { 2, 0.1, 1 },
      { 5, 0.1, 0.1875 },
      { 14, 0.1, 0.0115966796875 },
      { 14, 0, 0.4127197265625 },
    } do
      assert.equal(case[3], eval.randomisation_test(systems(case[1], case[2])))
    end
  end)

  it("estimate SciPy's p-value on many topics, whatever the thread count", function()
    local function estimate()
      return eval.randomisation_test(systems(50, 0.05))
    end
    assert.near(0.07387, estimate(), 0.003)
    assert.equal(support.with_threads(1, estimate), support.with_threads(3, estimate))
    assert.equal(1 / 100001, eval.randomisation_test(systems(200, 0.3)))
  end)

  it("count sums that are equal but for rounding as ties", function()
    -- 10 of the 16 signed sums of 1, 2, 3 and 4 are at least 4 from zero.
    assert.equal(10 / 16, eval.randomisation_test({ 0.1, 0.2, 0, 0.4 }, { 0, 0, 0.3, 0 }))
  end)

  it("find nothing where nothing differs", function()
    for _, test in ipairs { eval.t_test, eval.randomisation_test } do
      assert.same({ 1, 1, 1 }, { test({}, {}), test({ 1 }, { 0 }), test({ 1, 2 }, { 1, 2 }) })
      support.raises("not pairs", test, { 1 }, {})
      support.raises("nan as item 1", test, { 0 / 0 }, { 1 })
    end
    assert.equal(0, eval.t_test({ 1, 1 }, { 0, 0 }))
  end)

  it("are corrected by Holm's steps", function()
    support.assert_close({ 0.06, 0.04, 0.06, 0.9 }, eval.holm { 0.02, 0.01, 0.025, 0.9 }, 1e-12)
    assert.same({ 1, 1 }, eval.holm { 0.6, 0.7 })
  end)
end)
