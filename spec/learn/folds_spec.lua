local base = require("moonreel.native.base")
local folds = require("moonreel.learn.folds")
local learn = require("moonreel.learn")

describe("folds", function()
  it("give each video to the fold with the fewest positives", function()
    local groups = { "a", "a", "b", "c", "c", "d", "e", "e", "f" }
    local labels = { 1, 1, 1, 1, -1, 1, -1, -1, -1 }
    assert.same({ 1, 1, 3, 2, 2, 3, 1, 1, 3 }, learn.folds(labels, groups):values())
  end)

  it("never split a video, and all have positives when three videos do", function()
    for seed = 1, 40 do
      local random, labels, groups = base.random(seed), {}, {}
      for i = 1, 80 do
        groups[i], labels[i] = i <= 12 and i or random:integer(16), {}
        for c = 1, 4 do
          local positive = i <= 12 and i % 4 + 1 == c or random:uniform() < 0.02 * c
          labels[i][c] = positive and 1 or -1
        end
      end
      local assigned = learn.folds(labels, groups)
      for c = 1, 4 do
        local fold_of, has_positive = {}, {}
        for i, group in ipairs(groups) do
          fold_of[group] = fold_of[group] or assigned:get(i, c)
          assert.equal(fold_of[group], assigned:get(i, c))
          if labels[i][c] > 0 then has_positive[fold_of[group]] = true end
        end
        assert.same({ true, true, true }, has_positive)
      end
    end
  end)

  it("number two when two videos have positives", function()
    assert.same({ 1, 2, 1, 2 }, learn.folds({ 1, 1, -1, -1 }, { 1, 2, 3, 4 }):values())
  end)

  it("cut the only video with positives into blocks, and say so", function()
    local labels = base.matrix({ 1, -1, 1, 1, -1, 1, 1, 1, -1, -1 }, "i8"):transpose()
    local assigned, cut = folds.make(labels, base.matrix({ 1, 1, 1, 1, 1, 1, 1, 1, 2, 3 }, "i32"))
    assert.same({ 1, 1, 1, 2, 2, 2, 3, 3 }, assigned:slice(1, 8):values())
    assert.same({ true }, cut)
  end)

  it("hold nothing out for a class of one example", function()
    assert.same({ 0, 0, 0, 0 }, learn.folds({ 1, -1, -1, -1 }, { 1, 2, 3, 4 }):values())
    assert.same({ 0, 0, 0, 0 }, learn.folds({ 1, 1, 1, -1 }, { 1, 2, 3, 4 }):values())
  end)
end)
