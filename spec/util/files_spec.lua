local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local csv = require("moonreel.util.csv")
local files = require("moonreel.util.files")
local npy = require("moonreel.util.npy")
local support = require("spec.support")

describe("files", function()
  it("reads text however it was saved", function()
    for _, bytes in ipairs { "é\nb", "\u{FEFF}é\r\nb", "é\rb", "\xFF\xFE\xE9\0\r\0\n\0b\0" } do
      assert.equal("é\nb", files.read_text(support.write("a.txt", bytes)))
    end
    local packed = support.path("a.txt.gz")
    files.write(packed, "é\nb")
    assert.equal("é\nb", (support.execute { "gzip", "-dc", packed }))
    assert.equal("é\nb", files.read_text(packed))
  end)

  it("names the line of a byte in another encoding, and refuses too much", function()
    local path = support.write("a.txt", "a\ncaf\xE9")
    support.raises("a.txt:2: not UTF-8", files.read_text, path)
    assert.equal("a\ncafé", files.read_text(path, { encoding = "latin1" }))
    support.raises("larger than the limit", files.read_text, path, { limit = 3 })
  end)

  it("names the last part of a path, however long the path", function()
    assert.equal("b", files.name("/a/b//"))
    assert.equal("", files.name("/"))
    assert.equal("b", files.name("a" .. ("/"):rep(1 << 20) .. "b"))
  end)

  it("leaves the old file when writing fails", function()
    local path = support.write("a.txt", "old")
    support.raises("midway", files.write, path, function(file)
      file:write("new")
      error("midway")
    end)
    assert.equal("old", support.read(path))
    assert.same({ "a.txt" }, files.list(files.parent(path)))
  end)
end)

describe("npy", function()
  it("writes NumPy's layout, and reads it back", function()
    local path, m = support.path("m.npy"), base.matrix { { 1, 2, 3 }, { 4, 5, 6 } }
    npy.save(path, m)
    local header = "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"
    assert.equal(header .. (" "):rep(127 - #header) .. "\n" .. m:bytes(), support.read(path))
    assert.equal(m, npy.load(path))
    local by_columns = support.write("f.npy", (support.read(path):gsub("False", "True ")))
    assert.same({ { 1, 3, 5 }, { 2, 4, 6 } }, npy.load(by_columns):totable())
    support.raises("cut short", npy.load, support.write("cut.npy", support.read(path):sub(1, -2)))
  end)
end)

describe("bundle", function()
  local value =
    { 0.1, math.mininteger, "a\0b", flag = false, deep = { m = base.random(1):matrix(3, 5) } }

  it("restores data exactly", function()
    local path = support.path("b")
    bundle.save(path, "model", value)
    assert.same(value, bundle.load(path, "model"))
    support.raises("holds a model, not a lexicon", bundle.load, path, "lexicon")
    support.raises("cannot save a function", bundle.save, path, "model", { print })
  end)

  it("gives an error or the same data whichever byte is altered", function()
    local path = support.path("b")
    bundle.save(path, "model", value)
    local bytes, refused = support.read(path), 0
    for at = 1, #bytes do
      local altered = bytes:sub(1, at - 1)
        .. string.char(bytes:byte(at) ~ 0x10)
        .. bytes:sub(at + 1)
      local loaded, result = pcall(bundle.load, support.write("b", altered), "model")
      if loaded then assert.same(value, result) end
      refused = refused + (loaded and 0 or 1)
    end
    assert(refused > #bytes - 64) -- only padding may change unnoticed
  end)
end)

describe("csv", function()
  local function read(text)
    local rows = {}
    for line, row in csv.open(support.write("t.csv", text), { { "file", "label" } }).rows do
      rows[#rows + 1] = { line, row.file, row.label }
    end
    return rows
  end

  it("reads tables as people save them", function()
    assert.same({ { 2, "a, b", 'x"y' } }, read('file,label\n"a, b","x""y"'))
    assert.same({ { 5, "a", "x" } }, read("My labels\r\n\r\nLabel; File\r\n;\r\nx ;a\r\n"))
    assert.same({ { 2, "a\nb", "x" }, { 4, "c", "y" } }, read('FILE\tlabel\n"a\nb"\tx\nc\ty\n'))
  end)

  it("names the line of a fault", function()
    support.raises("t.csv:3: a quote is not closed", read, 'file,label\na,x\n"b,y\n')
    support.raises("t.csv:2: more cells", read, "file,label\na,b,x\n")
    support.raises("no header row with the columns file,label", read, "a,x\n")
  end)

  it("writes text that stays text and reads back", function()
    local line = csv.line { "=cmd(), 1", "-x", 0.1 + 0.2 }
    assert.equal("\"'=cmd(), 1\",'-x,0.30000000000000004\n", line)
    assert.same({ { 2, "=cmd(), 1", "-x" } }, read("file,label,n\n" .. line))
  end)
end)
