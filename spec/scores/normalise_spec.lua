local helper = require("spec.support.scores")
local mr = require("moonreel")
local support = require("spec.support")

local of, assert_scores = mr.scores.from_table, helper.assert_scores

describe("normalisations", function()
  it("follow their formulas", function()
    local scores, deviation = of { a = 4, b = 0, c = -1 }, math.sqrt(14 / 3)
    assert_scores({ a = 1, b = 0.2, c = 0 }, scores:minmax())
    assert_scores({ a = 3 / deviation, b = -1 / deviation, c = -2 / deviation }, scores:zscore())
    assert_scores({ a = 1, b = 0, c = -0.25 }, scores:maxnorm())
    assert_scores({ a = 5 / 6, b = 1 / 6, c = 0 }, scores:sumnorm())
    assert_scores({ a = 1, b = 2 / 3, c = 1 / 3 }, scores:ranknorm())
    assert_scores({ a = 1, b = 0, c = 0 }, scores:ranknorm(1))
    assert.near(1 / (1 + math.exp(-6)), scores:sigmoid(2, 1):get("a"), 1e-15)
  end)

  it("let a lone hit, or equal scores, still count", function()
    assert_scores({ hit = 1 }, of({ hit = -3 }):minmax())
    assert_scores({ a = 0.5, b = 0.5 }, of({ a = 0, b = 0 }):sumnorm())
    assert_scores({ a = 0, b = 0, c = 0 }, of({ a = 0.1, b = 0.1, c = 0.1 }):zscore())
    assert.equal("hit", mr.fuse({ of { hit = 7 }, of { a = 3, hit = 2, b = 1 } }):ids()[1])
  end)

  it("keep the order of negative, huge and tiny scores, and accept none", function()
    for _, norm in ipairs { "minmax", "zscore", "max", "sum", "rank", "borda" } do
      for _, scale in ipairs { 1, 1e300, 1e-300 } do
        local scores = of { a = -scale, b = -2 * scale, c = -4 * scale }
        assert.same({ "a", "b", "c" }, mr.fusion.normalise({ scores }, norm)[1]:ids())
      end
      assert.equal(0, #mr.fusion.normalise({ of {} }, norm)[1])
    end
  end)

  it("refuse to scale infinite scores", function()
    local scores = of { a = 1, b = -math.huge }
    support.raises("normalise by rank", scores.minmax, scores)
    support.raises("normalise by rank", scores.zscore, scores)
  end)
end)
