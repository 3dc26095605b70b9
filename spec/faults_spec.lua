-- After any fault the collection opens and passes `check`, and the same command gives the result
-- of an undisturbed run.
local contents = require("spec.support.contents")
local faults = require("spec.support.faults")
local files = require("moonreel.util.files")
local folder = require("moonreel.collection.folder")
local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function recipe_file(name, words)
  local recipe = 'return { name = "%s", kind = "words", words = %d, size = 96 }'
  return support.write("recipe.lua", recipe:format(name, words))
end

local function assert_sound(path)
  if not folder.is_collection(path) then return end
  local c <close> = mr.open(path)
  local report = c:check()
  assert.same({ {}, {} }, { report.catalogue, report.damaged })
  contents(path)
end

local jobs = {}

local function prepare()
  local videos, more, rows = support.path(), support.path(), { "file,label,start,end" }
  for video = 1, 5 do
    footage.video(("%s/%d.mp4"):format(videos, video), { 1, 2, 3 + video % 3 })
    files.write(
      ("%s/%d.srt"):format(videos, video),
      "1\n00:00:01,000 --> 00:00:02,000\ncolour bars\n"
    )
    rows[video + 1] = ("%d.mp4,clock,0,1\n%d.mp4,bars,1,2"):format(video, video)
  end
  footage.video(more .. "/new.mp4", { 2, 6 })
  files.write(more .. "/new.srt", "1\n00:00:00,000 --> 00:00:01,000\nmore bars\n")
  local labels = support.write("labels.csv", table.concat(rows, "\n"))
  local previous
  for _, job in ipairs {
    { "a first index", "index", videos, "--feature", recipe_file("tiny", 32) },
    { "learn", "learn", labels },
    { "a later index", "index", more, "--feature", recipe_file("other", 16) },
  } do
    local function words(path)
      return tables.extend({ job[2], path }, table.move(job, 3, #job, 1, {}))
    end
    local result = faults.copy(previous)
    local seconds = faults.none(words(result))
    jobs[job[1]] = {
      before = previous,
      words = words,
      seconds = seconds,
      result = result,
      expected = contents(result),
    }
    previous = result
  end
end

local function assert_recovers(job, path)
  assert_sound(path)
  faults.none(job.words(path))
  assert_sound(path)
  assert.same(job.expected, contents(path))
end

describe("a fault", function()
  lazy_setup(prepare)

  for name, kills in pairs { ["a first index"] = 25, learn = 25, ["a later index"] = 30 } do
    it(("loses nothing when %s is killed at %d moments"):format(name, kills), function()
      local job, random, killed = jobs[name], mr.random(#name), 0
      for _ = 1, kills do
        local path = faults.copy(job.before)
        local _, was_running = faults.kill_after(job.seconds * random:uniform(), job.words(path))
        killed = killed + (was_running and 1 or 0)
        assert_recovers(job, path)
      end
      assert.is_true(killed > 0)
    end)

    it("loses nothing when the disk fills during " .. name, function()
      if not faults.can_fill_a_disk() then
        return pending("needs user namespaces, to mount a small disk")
      end
      local job, free, failures = jobs[name], 4, 0
      repeat
        local path = faults.copy(job.before)
        local problems, status = faults.fill_disk(path, free, job.words(path))
        if status ~= 0 then
          failures = failures + 1
          assert.equal(1, status, problems)
          assert(problems:find("No space left") or problems:find("disk is full"), problems)
        end
        assert_recovers(job, path)
        free = free * 3 // 2
      until status == 0
      assert.is_true(failures > 0)
    end)
  end

  it("loses no action that was answered when a session is killed at 20 moments", function()
    local script = support.write(
      "session.lua",
      [[
      local c = mr.open(arg[1])
      local session = c:session()
      for position = 1, #c do
        session:mark { c:shot(position).id }
        io.write(position, "\n"):flush()
      end]]
    )
    local function marked(path)
      local c <close> = mr.open(path)
      return tables.pluck(c:session():thread("marked", { count = 100 }).shots, "id")
    end
    local start, random = jobs.learn.result, mr.random(9)
    local undisturbed = faults.copy(start)
    local seconds = faults.none { "run", script, undisturbed }
    assert.equal(15, #marked(undisturbed))
    for _ = 1, 20 do
      local path = faults.copy(start)
      local answered = faults.kill_after(seconds * random:uniform(), { "run", script, path })
      assert_sound(path)
      assert.is_true(#marked(path) >= select(2, answered:gsub("\n", "")))
      faults.none { "run", script, path }
      assert.same(marked(undisturbed), marked(path))
    end
  end)

  it("leaves one result when two writers start at once", function()
    local job = jobs["a first index"]
    for _ = 1, 4 do
      local path = faults.copy(job.before)
      local both = { "sh", "-c", '"$@" & "$@"; wait', "sh", faults.MOONREEL }
      local _, problems = support.execute(tables.extend(both, job.words(path)))
      for message in problems:gmatch("moonreel: ([^\n]*)") do
        assert.matches("another process is writing", message)
      end
      assert_recovers(job, path)
    end
  end)

  it("shows a reader beside a writer only whole states", function()
    local job = jobs["a later index"]
    local path, done = faults.copy(job.before), support.path("done")
    local command = tables.map(tables.extend({ faults.MOONREEL }, job.words(path)), support.quote)
    local _ <close> =
      io.popen(("%s 2>/dev/null; touch %s"):format(table.concat(command, " "), done))
    local c <close> = mr.open(path)
    repeat
      local finished, count = files.kind(done), #c
      assert(count == 15 or count == 17, count)
      assert.is_true(#c:like("shot1_1", { feature = "tiny" }) >= 15)
      assert.is_true(#c:concept("bars") >= 15)
      assert.is_true(#c:transcript("bars") >= 5)
    until finished
    assert.equal(17, #c:concept("bars"))
  end)
end)
