local mr = require("moonreel")
local support = require("spec.support")

local of = mr.scores.from_table
local text, picture =
  of({ a = 8, b = 4, c = 0 }):named("text"), of({ b = 3, c = 1 }):named("picture")

local function assert_shares(expected, explanation)
  local total = 0
  for _, part in ipairs(explanation) do
    assert.near(expected[part.name] or 0, part.contribution, 1e-12)
    total = total + part.contribution
  end
  assert.near(explanation.score, total, 1e-12)
end

describe("explain", function()
  it("gives each source its term of a weighted sum, and its own score and rank", function()
    local explanation = (0.6 * text:minmax() + 0.4 * picture:minmax()):top(2):explain(1)
    assert_shares({ text = 0.3, picture = 0.4 }, explanation)
    assert.same({ "b", 4, 2 }, { explanation.id, explanation[2].score, explanation[2].rank })
    assert.matches("picture +0.4000 +3.0000 +1", tostring(explanation))
  end)

  it("shares out differences, maxima, products and unnamed terms", function()
    assert_shares({ text = 4, picture = -3 }, (text - picture):explain("b"))
    assert_shares({ picture = 1 }, (text | picture):explain("c"))
    assert_shares({ text = 6, picture = 6 }, (text * picture):explain("b"))
    assert_shares({ text = 4, ["(unnamed)"] = 2 }, (text + of { b = 2 }):explain("b"))
  end)

  it("shows terms that cancel", function()
    assert_shares({ text = 4, picture = -4 }, (text - picture * (4 / 3)):explain("b"))
  end)

  it("credits no source with an item that it lacks", function()
    for _, method in ipairs { "combsum", "combmnz", "combanz", "combmax", "rrf", "isr" } do
      local fused = mr.fuse({ text, picture }, { method = method })
      assert_shares({ text = fused:get("a") }, fused:explain("a"))
    end
  end)

  it("refuses unknown items and ranks", function()
    support.raises("no item 'z'", text.explain, text, "z")
    support.raises("no item at rank 9", text.explain, text, 9)
  end)
end)
