local base = require("moonreel.native.base")
local learn = require("moonreel.native.learn")
local native = require("moonreel.native.audio")
local reference = require("spec.native.audio.reference")
local sounds = require("spec.support.sounds")
local support = require("spec.support")

local function spans(list)
  return { base.matrix(list, "f64") }
end

local function distance(rows, first, second)
  return math.sqrt(learn.squared_distances(rows):get(first, second))
end

describe("frame features", function()
  local hum = sounds.hum(3, 900, 1)

  it("follow their formulas, also at both ends, under every variant", function()
    for _, frame in ipairs { 1, 257, 301 } do
      local mfccs, others = reference.frame(hum:values(), frame)
      support.each_variant(function()
        local row = native.frames(hum):row(frame)
        support.assert_close(mfccs, { table.unpack(row, 1, 20) }, 1e-3)
        assert.near(others[1], row[41], 1e-6)
        support.assert_close({ others[2], others[3] }, { row[42], row[43] }, 0.05)
      end)
    end
  end)

  it("have central differences as slopes", function()
    local frames = native.frames(hum)
    assert.near((frames:get(11, 3) - frames:get(9, 3)) / 2, frames:get(10, 23), 1e-4)
    assert.near((frames:get(2, 3) - frames:get(1, 3)) / 2, frames:get(1, 23), 1e-4)
  end)

  it("give PLP whose model solves the normal equations of the loudness spectrum", function()
    local correlation = reference.loudness_correlation(hum:values(), 40)
    local predictor = reference.predictor(native.plp(hum):row(40))
    for lag = 1, 12 do
      local predicted = 0
      for k, weight in ipairs(predictor) do
        predicted = predicted + weight * correlation[math.abs(lag - k)]
      end
      assert.near(correlation[lag] / correlation[0], predicted / correlation[0], 1e-4)
    end
  end)

  it("give PLP that does not depend on the volume", function()
    support.assert_close(native.plp(hum), native.plp(sounds.hum(3, 900, 1, 0.3)), 1e-2)
  end)

  it("do not depend on the thread count", function()
    local function both()
      return base.beside { native.frames(hum), native.plp(hum) }
    end
    assert.equal(support.with_threads(1, both), support.with_threads(3, both))
  end)

  it("are finite for silence, a constant and any short length", function()
    for _, count in ipairs { 0, 1, 159, 160, 401 } do
      for _, value in ipairs { 0, 1e9 } do
        local samples = base.filled(count, 1, value)
        assert.equal(1 + count // 160, native.frames(samples):rows())
        assert.is_nil(
          base.beside({ native.frames(samples), native.plp(samples) }):first_nonfinite()
        )
      end
    end
  end)

  it("refuse what is not sound", function()
    support.raises("must be finite", native.frames, { 0, 0 / 0 })
    support.raises("one row or one column", native.plp, base.filled(3, 2, 0))
  end)

  it("are put into contexts that repeat the ends", function()
    local frames = base.matrix { { 1 }, { 2 }, { 3 }, { 4 } }
    assert.same({ { 1, 1, 3 }, { 1, 3, 4 } }, native.contexts(frames, { 1, 3 }, 3, 2):totable())
    assert.has_error(function()
      native.contexts(frames, { 5 }, 3, 1)
    end)
  end)
end)

describe("listening to spans", function()
  local parts = {
    sounds.hum(2, 500, 1),
    base.filled(32000, 1, 0),
    sounds.hum(2, 3000, 2),
    sounds.hum(2, 500, 3, 0.003),
  }
  local path = sounds.write(support.path("parts.wav"), base.stack(parts))

  it("describes each by its own sound, whatever the volume, order or overlap", function()
    local rows, owners = native.listen(
      { path },
      spans { { 4.3, 5.7 }, { 0.3, 1.7 }, { 6.3, 7.7 }, { 0, 8 }, { 0.3, 1.7 } },
      0
    )
    assert.same({ 1, 2, 3, 4, 5 }, owners:values())
    assert.is_true(2 * distance(rows, 2, 3) < distance(rows, 2, 1))
    assert.same(rows:row(2), rows:row(5))
  end)

  it("gives a window the mean MFCCs of its frames", function()
    local frames, tone = native.frames(parts[1]), spans { { 0.99, 1.01 } }
    local row = native.listen({ path }, tone, 1):row(1)
    local means = learn.summarise(frames:slice(76, 125)).mean
    for k = 1, 19 do
      assert.near(means[k + 1] * math.sqrt(k) / 80, row[k], 0.01)
    end
  end)

  it("has no row for silence or past the end, and one for the shortest span", function()
    local _, owners =
      native.listen({ path }, spans { { 0, 0 }, { 2.5, 3.5 }, { 7.99, 8 }, { 9, 10 } }, 0)
    assert.same({ 1, 0, 3, 0 }, owners:values())
    for _, count in ipairs { 200, 7999, 10279, 10280, 20520 } do
      local short = sounds.write(support.path("short.wav"), parts[1]:slice(1, count))
      local rows, heard =
        native.listen({ short }, spans { { 0, 0 }, { count / 16000, count / 16000 } }, 0)
      assert.same({ 1, 2 }, heard:values())
      assert.is_nil(rows:first_nonfinite())
    end
  end)

  it("puts the loudest window first", function()
    local rows, owners =
      native.listen({ path }, spans { { 2.5, 8 }, { 4.3, 5.7 }, { 6.3, 7.7 } }, 5)
    assert.same({ 1, 1 }, { owners:get(1), owners:get(5) })
    assert.is_true(distance(rows, 1, 6) < distance(rows, 1, 11))
  end)

  it("reports a file that cannot be heard, and goes on", function()
    local one = spans({ { 0, 1 } })[1]
    local _, owners, problems = native.listen(
      { support.write("bad.wav", "junk"), path },
      { one, one },
      0
    )
    assert.same({ 0, 2 }, owners:values())
    assert.matches("bad.wav", problems[1])
    support.raises("needs a path", native.listen, {}, { one }, 0)
    support.raises("the spans", native.listen, { path }, spans { { 0, 0 / 0 } }, 0)
  end)
end)
