local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local reference = require("spec.native.learn.reference")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local QUERIES, DIMS = 3, 3

-- Small whole numbers make many ties, in scores and at the margin.
local function items(seed)
  local random, rows, grades, queries = base.random(seed), {}, {}, {}
  for i = 1, 24 do
    rows[i] = { random:integer(3), random:integer(3), random:integer(3) }
    grades[i], queries[i] = random:integer(rows[i][1] + 1), i % QUERIES
  end
  return rows, grades, queries
end

local function each_pair(rows, grades, queries)
  local list, counts = {}, {}
  for i, upper in ipairs(rows) do
    for j, lower in ipairs(rows) do
      if queries[i] == queries[j] and grades[i] > grades[j] then
        local difference = { upper[1] - lower[1], upper[2] - lower[2], upper[3] - lower[3] }
        list[#list + 1] = { difference = difference, query = queries[i] }
        counts[queries[i]] = (counts[queries[i]] or 0) + 1
      end
    end
  end
  return list, counts
end

describe("SVM-Rank", function()
  it("has the loss and subgradient of pair enumeration, ties included", function()
    for seed = 1, 30 do
      local rows, grades, queries = items(seed)
      local w, per_query = { seed % 3 / 2, 1, seed % 4 - 2 }, seed % 2 == 0
      local list, counts = each_pair(rows, grades, queries)
      local expected, slope = 0, { 0, 0, 0 }
      for _, pair in ipairs(list) do
        local hinge = 1 - reference.dot(w, pair.difference)
        local weight = hinge > 0 and 1 / QUERIES / (per_query and counts[pair.query] or 1) or 0
        expected = expected + weight * hinge
        for k = 1, DIMS do
          slope[k] = slope[k] - weight * pair.difference[k]
        end
      end
      local loss, subgradient =
        native.svmrank_loss(rows, grades, queries, w, { per_query = per_query })
      assert.near(expected, loss, 1e-10)
      support.assert_close(slope, subgradient, 1e-10)
    end
  end)

  it("reaches the optimum of LIBSVM on explicit pairs", function()
    local rows, grades, queries = items(1)
    local opts = { cost = 2, per_query = false, tolerance = 1e-8 }
    local weights, objective = native.svmrank(rows, grades, queries, opts)
    -- Each pair in both directions, at half the cost, makes the bias zero.
    local upper = base.matrix(tables.pluck(each_pair(rows, grades, queries), "difference"))
    local both, count = base.stack { upper, native.blend({ upper }, { -1 }) }, upper:rows()
    local signs = base.stack { base.filled(count, 1, 1), base.filled(count, 1, -1) }
    local coefficients = native.svm_train(
      native.dot_products(both),
      signs,
      { 2 / QUERIES / 2 },
      { tolerance = 1e-8 }
    )
    local w = native.product(coefficients, both, { transpose_a = true }):values()
    support.assert_close(w, weights, 1e-3)
    local loss = native.svmrank_loss(rows, grades, queries, w, opts)
    assert.near(reference.dot(w, w) / 2 + 2 * loss, objective, 1e-4)
  end)

  it("is unchanged by shifting one query's features", function()
    local rows, grades, queries = items(2)
    local before = native.svmrank(rows, grades, queries, { tolerance = 1e-10 })
    for i = 1, #rows, QUERIES do
      rows[i][2] = rows[i][2] + 64
    end
    support.assert_close(before, native.svmrank(rows, grades, queries, { tolerance = 1e-10 }), 1e-4)
  end)

  it("parses or refuses any damaged LETOR text", function()
    local text, random = "2 qid:10 1:0.5 3:-1e2 # a\n0 qid:b 2:7\n", base.random(1)
    for _ = 1, 500 do
      local at, cut = random:integer(#text), random:integer(#text)
      local damaged = (text:sub(1, at - 1) .. string.char(random:integer(64) - 1) .. text:sub(
        at + 1
      )):sub(1, cut)
      local parsed, result = pcall(native.parse_letor, { damaged }, { "f" })
      assert.is_true(parsed and not result:first_nonfinite() or result:find("^f:") ~= nil)
    end
  end)
end)
