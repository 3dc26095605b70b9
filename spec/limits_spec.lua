-- Input past the limits of doc/limits.md is refused by a process that could not have held it.
local base = require("moonreel.native.base")
local bundle = require("moonreel.util.bundle")
local files = require("moonreel.util.files")
local fuzz = require("spec.support.fuzz")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local npy = require("moonreel.util.npy")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local MEGABYTES, SECONDS, MIB = 250, 120, 1 << 20

local SCRIPT = [[
  local mr = require("moonreel")
  mr.threads(1)
  local c, s = mr.open(arg[1]), mr.scores.from_table { a = 1 }
  c:import_feature("given", { { 1 }, { 2 } })
  local names = { mr = mr, c = c, s = s, image = require("moonreel.native.base").image }
  for index = 2, #arg do
    local _, problem = pcall(assert(load("return " .. arg[index], "=case", "t", names)))
    print((tostring(problem):gsub("\n", " ")))
  end
]]

-- Each case is a part of the message, a call, and the files that it names with %q.
local function assert_refused(cases)
  local calls = tables.map(cases, function(case)
    return case[2]:format(table.unpack(case, 3))
  end)
  local words = { "lua5.4", support.write("cases.lua", SCRIPT), invented.collection(1, 2).path }
  local output, problems, status = fuzz.confined(tables.extend(words, calls), MEGABYTES, SECONDS)
  assert.equal(0, status, problems)
  local next_line = output:gmatch("[^\n]+")
  for index, case in ipairs(cases) do
    assert.matches(case[1], next_line(), 1, true, calls[index])
  end
end

-- A file that takes no room on the disk.
local function hollow(name, start, size)
  local path = support.write(name, start)
  local file <close> = assert(io.open(path, "r+b"))
  assert(base.truncate(file, size))
  return path
end

local function bomb(name, mebibytes)
  local member = support.path("member.gz")
  files.write(member, ("0"):rep(MIB))
  return support.write(name, support.read(member):rep(mebibytes))
end

describe("input past a limit is refused under a memory cap:", function()
  it("a file that is too large", function()
    local cases = {}
    for _, kind in ipairs {
      { 2048, "run.txt", "mr.read_run(%q)" },
      { 2048, "qrels.txt", "mr.read_qrels(%q)" },
      { 2048, "items.txt", "mr.learn.read_letor(%q)" },
      { 2048, "rows.txt", "c:import_feature('x', %q)" },
      { 2048, "documents.tsv", "mr.text.index(%q)" },
      { 512, "labels.csv", "c:learn(%q)" },
      { 512, "scores.csv", "c:import_scores(%q)" },
      { 512, "shots.msb", "c:import_shots(%q)" },
      { 512, "said.srt", "mr.text.read(%q)" },
      { 256, "topics.tsv", "mr.read_topics(%q)" },
    } do
      local message = ("%s: larger than the limit of %d MB"):format(kind[2], kind[1])
      cases[#cases + 1] = { message, kind[3], hollow(kind[2], "", kind[1] * MIB + 1) }
    end
    assert_refused(cases)
  end)

  it("a small file that unpacks to too much", function()
    local entities = { '<!ENTITY e0 "ha">' }
    for level = 1, 10 do
      entities[level + 1] = ('<!ENTITY e%d "%s">'):format(level, ("&e" .. level - 1 .. ";"):rep(10))
    end
    local xml = ("<!DOCTYPE a [%s]><a b='&e10;'/>"):format(table.concat(entities))
    assert_refused {
      { "limit of 256 MB", "mr.read_topics(%q)", bomb("topics.gz", 1000) },
      { "limit of 512 MB", "c:import_scores(%q)", bomb("scores.csv.gz", 513) },
      { "not valid XML", "mr.read_topics(%q)", support.write("topics.xml", xml) },
      { "not JSON", "mr.text.read(%q)", support.write("said.json", ("["):rep(MIB)) },
    }
  end)

  it("a huge declared shape", function()
    local function header(rows, cols)
      return support.write("m.npy", npy.header("f32", rows, cols))
    end
    local hollow_model = support.path("empty.model")
    bundle.save(hollow_model, "model", { base.filled(0, 1 << 30, 0) })
    local libsvm = support.write("rows.txt", ("0 1048576:1\n"):rep(2049))
    local letor = support.write("items.txt", ("1 qid:1 10000:1\n"):rep(100001))
    assert_refused {
      { "cut short", "mr.matrix.load(%q)", header(1 << 30, 1 << 20) },
      { "one or two dimensions", "mr.matrix.load(%q)", header(1 << 40, 1) },
      { "holds none", "c:import_feature('x', %q)", header((1 << 31) - 1, 0) },
      { "holds none", "mr.learn.load(%q)", hollow_model },
      { "from 1 to 1048576", "c:import_feature('x', %q)", support.write("r.txt", "0 1048577:1") },
      { "over the limit of 2^31", "c:import_feature('x', %q)", libsvm },
      { "10000", "mr.learn.read_letor(%q)", support.write("i.txt", "1 qid:1 10001:1") },
      { "more than 1000000000 values", "mr.learn.read_letor(%q)", letor },
      { "not a range", "c:import_shots(%q, {fps = 1})", support.write("1.msb", "0 2147483647") },
    }
  end)

  it("a huge picture", function()
    local jpeg = mr.media.jpeg(base.image(8, 8, ("x"):rep(192)))
    local vast = jpeg:gsub("(\xFF\xC0...)....", "%1\x4E\x20\x4E\x20", 1) -- 20,000 pixels a side
    local video = "YUV4MPEG2 W12000 H12000 F25:1 C420\nFRAME\n"
    assert_refused {
      { "limit of 268 megapixels", "mr.media.frame(%q)", support.write("a.jpg", vast) },
      { "limit of 134 megapixels", "mr.media.frame(%q)", hollow("a.y4m", video, 216e6 + #video) },
      { "512 M", "mr.media.frame(%q)", hollow("b.jpg", jpeg, 512 * MIB + 1) },
      { "1 to 16384", "mr.media.resize(image(1, 1, 'rgb'), 16385, 1)" },
      { "too large to describe", "mr.describe.dense(image(4097, 4096, ('x'):rep(4097 * 12288)))" },
    }
  end)

  it("a huge option", function()
    local fit = "mr.learn.fit({{0}, {1}}, {1, -1}, {method = 'rsbag', samples = 1e9})"
    assert_refused {
      { "GB installed", "mr.matrix.filled(2^31 - 1, 2^31 - 1, 0)" },
      { "1 to 1024", "mr.threads(1e6)" },
      { "1 to 100000 values", "mr.range(0, 1, 1e-9)" },
      { "at most 1000", "s:spread(1e9)" },
      { "at most 5000", fit },
      { "at most 65536", "mr.codebook.learn(mr.matrix.filled(4, 8, 1, 'u8'), {words = 1e9})" },
      { "at most 16384", "c:index(nil, {features = {{name = 'x', kind = 'words', words = 1e9}}})" },
      { "at most 4096", "mr.media.scan({}, {sizes = {1e5}})" },
      { "at most 10000", "c:session({saved = false}):thread('query', {count = 1e9})" },
      { "4000", "c:session({saved = false}):act {type = 'search', text = ('a'):rep(4001)}" },
    }
  end)
end)

describe("a file that is large but within its limit", function()
  it("is read whole, gzipped or not", function()
    assert.equal(65 * MIB, #base.read_file(bomb("large.gz", 65), 65 * MIB))
    assert.equal(65 * MIB, #base.read_file(hollow("large", "", 65 * MIB), 65 * MIB))
  end)
end)
