local base = require("moonreel.native.base")
local store = require("moonreel.native.store")
local support = require("spec.support")

describe("Database", function()
  local function fresh()
    local db = store.open(support.path("test.sqlite"), "create")
    db:script("CREATE TABLE t (a, b)")
    return db
  end

  it("returns values as they were given", function()
    local db <close> = fresh()
    db:run("INSERT INTO t VALUES (?, ?)", math.maxinteger, "bytes\0\255'; --")
    db:run("INSERT INTO t VALUES (?, ?)", 0.1, nil)
    local expected = { { a = math.maxinteger, b = "bytes\0\255'; --" }, { a = 0.1 } }
    assert.same(expected, db:rows("SELECT * FROM t"))
    assert.same({ 0.1 }, db:column("f64", "SELECT a FROM t WHERE b IS NULL"):values())
    assert.is_nil(db:value("SELECT a FROM t WHERE a = 5"))
  end)

  it("undoes a failed transaction, and only that level", function()
    local db <close> = fresh()
    db:transaction(function()
      db:run("INSERT INTO t VALUES (1, 1)")
      support.raises("stop", db.transaction, db, function()
        db:run("INSERT INTO t VALUES (2, 2)")
        error("stop")
      end)
    end)
    assert.same({ 1 }, db:column("i32", "SELECT a FROM t"):values())
  end)

  it("refuses misuse", function()
    local db = fresh()
    support.raises("1 values given for 2", db.run, db, "INSERT INTO t VALUES (?, ?)", 1)
    support.raises("syntax error", db.run, db, "SELEC 1")
    support.raises("closed", db.transaction, db, db.close, db)
    support.raises("closed", db.value, db, "SELECT 1")
  end)
end)

describe("row bookkeeping", function()
  it("finds, selects and gathers rows", function()
    local keys = { 2, 2, 0, 4, 4, 9 }
    assert.same({ 0, 1, 0, 4 }, store.first_rows(keys, 4):values())
    assert.same({ 1, 4, 6 }, store.select(keys, 1, true):values())
    assert.same({ 4, 5, 6 }, store.select(keys, 3):values())
    assert.same({ 9, 0, 0, 2 }, store.lookup(keys, { 6, 7, -1, 1 }):values())
    local parts = { base.sequence(1, 2), base.sequence(1, 0), base.sequence(3, 5) }
    assert.same({ 5, 1, 3, 2 }, store.gather(parts, { 5, 1, 3, 2 }):values())
  end)
end)

describe("shortlist", function()
  local function random_codes(random, rows, dims)
    local values = {}
    for i = 1, rows * dims do
      values[i] = random:integer(256) - 129
    end
    return base.matrix(values, "i8"):reshape(rows, dims)
  end

  it("holds the nearest rows and few others, in every variant", function()
    local random = base.random(4)
    for _, dims in ipairs { 1, 15, 16, 37, 64, 130 } do
      local codes, queries = random_codes(random, 403, dims), random_codes(random, 2, dims)
      local distances, order = {}, {}
      for row, code in ipairs(codes:totable()) do
        distances[row], order[row] = math.huge, row
        for _, query in ipairs(queries:totable()) do
          local sum = 0
          for i = 1, dims do
            sum = sum + (code[i] - query[i]) ^ 2
          end
          distances[row] = math.min(distances[row], sum)
        end
      end
      table.sort(order, function(a, b)
        return distances[a] < distances[b]
      end)
      local reference
      support.each_variant(function()
        local found = store.shortlist({ codes:slice(1, 101), codes:slice(102) }, queries, 10)
        reference = reference or found
        assert.equal(reference, found)
        assert(found:rows() < 40)
        assert.equal(
          10,
          store
            .select(store.lookup(store.first_rows(found, 403), { table.unpack(order, 1, 10) }))
            :rows()
        )
      end)
    end
  end)

  it("stays bounded when rows tie", function()
    local codes = base.stack { base.filled(50000, 4, 1, "i8"), base.filled(1, 4, 0, "i8") }
    local found = store.shortlist({ codes }, base.filled(1, 4, 0, "i8"), 5)
    assert.equal(20005, found:rows())
    assert.equal(50001, found:get(found:rows()))
  end)
end)
