local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")

local function save_concept(c, name, values)
  local block = { scores = base.matrix(values):transpose(), positions = base.sequence(1, #values) }
  c:save_detectors { concepts = { { name = name } }, blocks = { block } }
end

describe("a collection", function()
  it("is not made among other files, nor opened where there is none", function()
    local folder = files.parent(support.write("holiday.mp4", "x"))
    support.raises("holds other files", mr.open, folder, { create = true })
    support.raises("not a collection", mr.open, folder)
    assert.same({ "holiday.mp4" }, files.list(folder))
  end)

  it("refuses a newer format", function()
    local c = mr.open(support.path("new.reel"), { create = true })
    c.db:script("PRAGMA user_version = 99")
    support.raises("has format 99", mr.open, c.path)
  end)

  it("opens after being copied", function()
    local c, copy = footage.collection(), support.path("copy.reel")
    support.execute { "cp", "-r", c.path, copy }
    assert.equal(c:feature("tiny"):rows(), mr.open(copy):feature("tiny"):rows())
  end)

  it("shows a reader what a writer adds, while older scores keep their shots", function()
    local writer, folder = footage.collection()
    local reader = mr.open(writer.path)
    save_concept(writer, "bars", { 0.125, 0.75, 0.25, 0.5, 0, 0 })
    local before = reader:concept("bars")
    os.remove(folder .. "/a.mp4")
    writer:index(folder, { prune = true })
    assert.same({ 6, 4 }, { #before, #reader:concept("bars") })
    assert.equal("shot2_2", reader:concept("bars"):ranking(1)[1].id)
    assert.equal(1, (before + reader:concept("bars")):get("shot2_2"))
    support.raises("did you mean 'bars'", reader.concept, reader, "bsrs")
  end)

  it("deletes files that nothing uses", function()
    local c = footage.collection()
    save_concept(c, "bars", { 1, 0, 0, 0, 0, 0 })
    local count = #files.list(c.path .. "/data")
    files.write(c.path .. "/data/left-by-a-kill.npy", "x")
    save_concept(c, "bars", { 0, 1, 0, 0, 0, 0 })
    assert.equal(count, #files.list(c.path .. "/data"))
  end)

  it("fails clearly once closed", function()
    local c = footage.collection()
    c:close()
    support.raises("the collection is closed", c.shot, c, 1)
  end)
end)

describe("check", function()
  it("finds any one damaged file, and --repair gives the same features back", function()
    local c, folder = footage.collection()
    c:index(footage.video(folder .. "/d.mp4", { 1, 2 }))
    c:index(nil, { features = { { name = "second", kind = "words", words = 8, size = 64 } } })
    assert.same({}, c:check().damaged)
    for index, name in ipairs(files.list(c.path .. "/data")) do
      local copy = support.path("copy.reel")
      support.execute { "cp", "-r", c.path, copy }
      local path = copy .. "/data/" .. name
      local bytes = support.read(path)
      files.write(
        path,
        index % 2 == 0 and bytes:sub(1, -2) or bytes:sub(1, -2) .. string.char(bytes:byte(-1) ~ 1)
      )
      local damaged <close> = mr.open(copy)
      assert.same({ name }, require("moonreel.util.tables").pluck(damaged:check().damaged, "name"))
      require("moonreel.index.repair")(damaged, { name })
      damaged:index()
      assert.same({}, damaged:check().damaged)
      assert.equal(c:feature("second"):rows(), damaged:feature("second"):rows())
      assert.equal(8, damaged:feature("tiny"):compact().positions:rows())
    end
  end)

  it("says how to repair, through the command", function()
    local c = footage.collection()
    os.remove(c.storage:path(c:feature("tiny"):segments()[1].values_file))
    local output, _, status = support.moonreel("check", c.path)
    assert.equal(1, status)
    assert.matches("missing.*%-%-repair", output)
    assert.equal(0, select(3, support.moonreel("check", c.path, "--repair")))
    assert.matches("intact", (support.moonreel("check", c.path)))
  end)
end)
