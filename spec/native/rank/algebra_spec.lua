local helper = require("spec.support.scores")
local mr = require("moonreel")
local rank = require("moonreel.native.rank")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function bit(holds)
  return holds and 1 or 0
end

local function floor_of(by_id)
  local floor = 0
  for _, score in pairs(by_id) do
    floor = math.min(floor, score)
  end
  return floor
end

-- An expression in a and b that Scores take; its formula on numbers; and whether it keeps the
-- items that only one side has.
local OPERATORS = {
  { "a + b", "a + b", true },
  { "a - b", "a - b", true },
  { "a & b", "math.min(a, b)", true },
  { "a * b", "a * b" },
  { "a / b", "b ~= 0 and a / b or nil" },
  { "a:gt(b)", "bit(a > b)" },
  { "a:ge(b)", "bit(a >= b)" },
  { "a:lt(b)", "bit(a < b)" },
  { "a:le(b)", "bit(a <= b)" },
  { "a:eq(b)", "bit(a == b)" },
  { "a:where(b)", "b ~= 0 and a or nil" },
  { "(2 - a):exp() * b:abs() ^ 0.5", "math.exp(2 - a) * math.abs(b) ^ 0.5" },
  { "a:log() * (-b / 4):max(0.25)", "a > 0 and math.log(a) * math.max(-b / 4, 0.25) or nil" },
}

local function compile(expression)
  local text = "return function(a, b) return " .. expression .. " end"
  return assert(load(text, expression, "t", { math = math, bit = bit }))()
end

local function reference(operator, a, b)
  local formula, a_floor, b_floor, expected = compile(operator[2]), floor_of(a), floor_of(b), {}
  for id in pairs(tables.merge(a, b)) do
    if operator[3] or a[id] and b[id] then
      expected[id] = formula(a[id] or a_floor, b[id] or b_floor)
    end
  end
  return expected
end

describe("the score kernels", function()
  it("follow their formulas in every variant, form of storage and length", function()
    local random = mr.random(1)
    for _, count in ipairs { 0, 1, 3, 4, 5, 9, 30, 63, 67, 1030 } do
      local items = helper.items(count)
      local a, b = helper.random_table(random, items), helper.random_table(random, items)
      for _, operator in ipairs(OPERATORS) do
        local expected = reference(operator, a, b)
        support.each_variant(function()
          local x, y = helper.stored(random, items, a), helper.stored(random, items, b)
          helper.assert_scores(expected, compile(operator[1])(x, y))
        end)
      end
    end
  end)

  it("divide by a constant exactly as Lua does, at every magnitude", function()
    local random, values = mr.random(7), { 0, math.huge, -math.huge, 5e-324, 1e308 }
    for index = #values + 1, 2003 do
      values[index] = random:normal() * 2 ^ (index % 9 == 0 and random:integer(2000) - 1000 or 0)
    end
    local scores = mr.scores.dense(helper.items(#values), values)
    local divisors =
      { 3, -7, 2 - 2 ^ -52, 1 + 2 ^ -52, 1e-310, 1e300, 2 ^ 399 * 1.7, 2 ^ -399 * 1.3 }
    for _, divisor in ipairs(tables.extend(divisors, random:matrix(30, 1, "normal"):values())) do
      local expected = tables.map(values, function(value)
        return value / divisor * 0.3
      end)
      support.each_variant(function()
        local actual = (scores / divisor * 0.3):column():bytes()
        assert.is_true(actual == mr.matrix.new(expected, "f64"):bytes())
      end)
    end
  end)

  it("rank by score and then by id, both descending, to any depth", function()
    local random = mr.random(2)
    for _, count in ipairs { 0, 1, 24, 25, 200, 5000 } do
      local items = helper.items(count)
      local by_id = helper.random_table(random, items)
      local sorted = helper.sorted_ids(by_id)
      support.each_variant(function()
        for _, depth in ipairs { 0, 1, 30, count + 1 } do
          local expected = table.concat(sorted, " ", 1, math.min(depth, #sorted))
          assert.equal(expected, table.concat(helper.stored(random, items, by_id):ids(depth), " "))
          local top = helper.stored(random, items, by_id):top(depth)
          assert.equal(expected, table.concat((top * 1):ids(), " "))
        end
      end)
    end
  end)

  it("order infinities, both zeros and long ids that are nearly equal", function()
    local by_id = { a = math.huge, b = -math.huge, c = 0.0, d = -0.0, e = 5e-324, f = -1e308 }
    for length = 1, 400 do
      by_id[("x"):rep(length) .. "y"] = 1
    end
    assert.same(helper.sorted_ids(by_id), mr.scores.from_table(by_id):ids())
  end)

  it("give the same bits in every variant and on any number of threads", function()
    local count, random, results = 300000, mr.random(3), {}
    local ids = table.concat(mr.matrix.sequence(1, count):values(), "\n")
    local items = mr.scores.items { ids = ids }
    local a, b = random:matrix(count, 1, "normal"), random:matrix(count, 1, "normal")
    local function work()
      local fused = mr.scores.dense(items, a):zscore() + 0.3 * mr.scores.dense(items, b):minmax()
      local positions, scores = fused:positions(1000)
      assert.equal(1000, fused:ge(scores:get(1000, 1)):total())
      results[#results + 1] = positions:bytes() .. scores:bytes()
    end
    support.each_variant(function()
      support.with_threads(1, work)
      support.with_threads(3, work)
    end)
    for _, result in ipairs(results) do
      assert.is_true(result == results[1])
    end
  end)

  it("keep long and self-sharing formulas right while the collector runs", function()
    local sum = mr.scores.from_table { a = 1, b = 2 }
    local doubled = sum
    for step = 1, 500 do
      sum, doubled = sum + 1, doubled + doubled
      if step % 100 == 0 then collectgarbage() end
    end
    helper.assert_scores({ a = 501, b = 502 }, sum)
    helper.assert_scores({ a = 2 ^ 500, b = 2 ^ 501 }, doubled)
  end)

  it("raise or answer, and never crash, on arguments of the wrong kind", function()
    local items =
      mr.scores.items { ids = "a\nb", video = { 1, 1 }, start = { 0, 1 }, stop = { 1, 2 } }
    local scores, random = mr.scores.dense(items, { 1, 0 / 0 }), mr.random(4)
    local values = { scores, scores, scores:top(1), mr.scores.from_table {}, items, { scores }, {} }
    tables.extend(values, { -1, 0, 2, 1e300, 0 / 0, "add", "max", true, { 1, 2 }, { "a" } })
    values[#values + 1] = math.abs
    for _, name in ipairs(tables.keys(rank)) do
      for _ = 1, type(rank[name]) == "function" and name ~= "set_origin" and 400 or 0 do
        local arguments = {}
        for index = 1, random:integer(6) - 1 do
          arguments[index] = values[random:integer(#values)]
        end
        local answered, result = pcall(rank[name], table.unpack(arguments))
        if answered and mr.scores.is(result) then assert.equal(#result, #result:ids()) end
      end
    end
  end)
end)
