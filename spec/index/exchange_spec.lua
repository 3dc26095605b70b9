local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")

describe("feature exchange", function()
  local c
  lazy_setup(function()
    c = footage.collection()
  end)

  for _, name in ipairs { "rows.npy", "rows.svm" } do
    it("brings a feature back whole through " .. name, function()
      local path = support.path(name)
      c:export_feature("tiny", path)
      local copy = c:import_feature("copy", path, { kernel = "chi2" })
      assert.equal(c:feature("tiny"):rows():astype("f32"), copy:rows())
    end)
  end

  it("writes text that LIBSVM's own tool reads", function()
    local path = support.path("rows.svm")
    c:export_feature("tiny", path)
    local output, _, status = support.execute { "svm-scale", path }
    assert.equal(0, status)
    assert.equal(6, select(2, output:gsub("\n", "")))
  end)

  it("files rows under their ids, and leaves other shots absent", function()
    local feature =
      c:import_feature("some", mr.matrix.new { { 5 }, { 1 } }, { ids = { "shot2_3", "shot1_1" } })
    assert.same({ 1, 5 }, feature:positions():values())
    assert.same({ 5, 1 }, feature:rows({ 5, 1 }):values())
    support.raises("shot1_2", feature.rows, feature, { 1, 2 })
    feature =
      c:import_feature("some", mr.matrix.new { { 5 }, { 1 } }, { ids = { "shot1_1", "shot1_2" } })
    assert.same({ 1, 2 }, feature:positions():values())
  end)

  it("refuses what does not fit, and changes nothing", function()
    local two = mr.matrix.new { { 1 }, { 2 } }
    support.raises("has 2 rows, but 6 shots", c.import_feature, c, "bad", two)
    local ids = support.write("ids.txt", "shot1_1\r\n\r\nshot9_9\r\n")
    support.raises("ids.txt:3: ", c.import_feature, c, "bad", two, { ids = ids })
    support.raises(
      "bad.svm:2: expected index:value",
      c.import_feature,
      c,
      "bad",
      support.write("bad.svm", "1 1:2\n1 x:3\n")
    )
    support.raises("row 1 holds NaN", c.import_feature, c, "bad", mr.matrix.filled(6, 1, 0 / 0))
    support.raises("computes its own", c.import_feature, c, "tiny", mr.matrix.filled(6, 1, 0))
    support.raises("unknown feature", c.feature, c, "bad")
  end)
end)
