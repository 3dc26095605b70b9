local contents = require("spec.support.contents")
local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local mr = require("moonreel")
local slurm = require("spec.support.slurm")
local support = require("spec.support")

local RECIPE =
  support.write("tiny.lua", 'return { name = "tiny", kind = "words", words = 32, size = 96 }')

-- Six videos that each show both concepts, and their labels.
local function labelled_folder()
  local folder, rows = support.path(), { "file,label,start,end" }
  for video = 1, 6 do
    footage.video(("%s/%d.mp4"):format(folder, video), { 1, 2, 3 + video % 3 })
    rows[#rows + 1] = ("%d.mp4,clock,0,1\n%d.mp4,bars,1,2"):format(video, video)
  end
  return folder, support.write("labels.csv", table.concat(rows, "\n", 1, 6))
end

local function succeed(run, ...)
  local output, problems, status = run(...)
  assert(status == 0, problems)
  return output, problems
end

local function assert_equal_collections(expected_path, actual_path)
  local expected, actual = contents(expected_path), contents(actual_path)
  assert.same(expected.shots, actual.shots)
  assert.same(expected.features, actual.features)
  assert.same({ "bars", "clock" }, require("moonreel.util.tables").keys(actual.concepts))
  for name, scores in pairs(expected.concepts) do
    support.assert_close(scores, actual.concepts[name], 1e-5)
  end
end

describe("a job in shards", function()
  local folder, labels, alone

  lazy_setup(function()
    folder, labels = labelled_folder()
    alone = footage.collection(folder)
    alone:learn(labels)
  end)

  local function run_all(c)
    while mr.cluster.unfinished(c.path) do
      local left = mr.cluster.unfinished(c.path)
      for index = #left, 1, -1 do
        mr.cluster.run_shard(c.path, left[index])
      end
      mr.cluster.merge(c)
    end
  end

  local function planned(shards)
    local c = mr.open(support.path("c.reel"), { create = true })
    mr.cluster.index(c, folder, shards, { features = { footage.TINY } })
    return c
  end

  it("gives what one process gives, also when scoring later videos", function()
    local c = planned(4)
    assert.same({ 1, 2, 3, 4 }, mr.cluster.unfinished(c.path))
    run_all(c)
    mr.cluster.learn(c, labels, 4)
    run_all(c)
    assert_equal_collections(alone.path, c.path)

    local more, other = footage.folder(), footage.collection(folder)
    other:learn(labels)
    other:index(more)
    mr.cluster.index(c, more, 2)
    run_all(c)
    assert_equal_collections(other.path, c.path)
    assert.same({}, c:check().damaged)
  end)

  it("trains labels that exclude each other in one shard, and any others apart", function()
    local c, thirds = footage.collection(folder), "\n1.mp4,other,2,3\n4.mp4,other,2,3"
    local three = support.write("three.csv", support.read(labels) .. thirds)
    mr.cluster.learn(c, three, 4, { scoring = "exact" })
    assert.same({ 1 }, mr.cluster.unfinished(c.path))
    mr.cluster.discard(c)
    mr.cluster.learn(c, three, 4, { compete = false })
    assert.same({ 1, 2, 3 }, mr.cluster.unfinished(c.path))
  end)

  it("has workers that leave the collection's own files alone", function()
    local c = planned(2)
    local before = support.read(c.path .. "/catalogue.sqlite")
    c:change(function() -- holds the writer's lock and the catalogue
      succeed(support.moonreel, "shard", c.path, "1")
    end)
    assert.equal("2\n", (succeed(support.moonreel, "shard", c.path)))
    assert.equal(#before, #support.read(c.path .. "/catalogue.sqlite"))
    assert.equal(0, #c)
  end)

  it("goes on from the parts that a stopped shard saved", function()
    local c = planned(1)
    mr.cluster.run_shard(c.path, 1)
    local shard = require("moonreel.cluster.job").find(c.path):folder_of(1)
    files.remove(shard .. "/result.bundle")
    local before = files.list(shard)
    mr.cluster.run_shard(c.path, 1)
    table.insert(before, "result.bundle")
    assert.same(before, files.list(shard))
    mr.cluster.merge(c)
    assert.same(contents(alone.path).features, contents(c.path).features)
  end)

  it("is merged only when whole, blocks other indexing, and can be given up", function()
    local c = planned(2)
    support.raises("2 shards still to run", mr.cluster.merge, c)
    support.raises("a cluster job is under way", c.index, c, folder)
    support.raises("must be at most 2", mr.cluster.run_shard, c.path, 3)
    mr.cluster.discard(c)
    c:index()
    assert.same(contents(alone.path).shots, contents(c.path).shots)
  end)

  if not slurm.is_installed() then return pending("needs slurmctld and slurmd") end

  it("runs under Slurm, where a killed task is run again alone", function()
    local cluster <close> = slurm.start()
    local path, command = support.path("it's 100%.reel"), support.root .. "/scripts/moonreel"
    succeed(support.moonreel, "index", path, folder, "--feature", RECIPE, "--shards", "3")

    -- A pipe in place of a saved part keeps the task running until it is killed.
    local job = require("moonreel.cluster.job").find(path)
    local trap = job:folder_of(2) .. "/part-1"
    files.make_folder(trap)
    succeed(support.execute, { "mkfifo", trap .. "/batch.sqlite" })
    local script = 'require("moonreel").cluster.slurm(require("moonreel").open(...), '
      .. '{ sbatch = { "--partition=spec" }, wait = false })'
    succeed(cluster.run, command, "run", support.write("submit.lua", script), path)
    local task
    cluster.wait_until("only the second task runs", function()
      task = cluster.run("squeue", "--noheader", "--states=RUNNING", "--format=%i"):match("%d+_2")
      return task and job:is_done(1) and job:is_done(3)
    end)
    files.remove(trap)
    succeed(cluster.run, "scancel", "--batch", "--signal=KILL", task)
    succeed(cluster.run, command, "merge", path, "--slurm")
    assert.matches("submitted 1 shard to encode", support.read(path .. "/slurm/merge.log"))

    local moved = support.path("moved.reel") -- which still remembers the partition
    files.make_folder(files.parent(moved))
    assert(os.rename(path, moved))
    path = moved
    local report = succeed(cluster.run, command, "learn", path, labels, "--slurm", "--shards", "2")
    assert.matches("held%-out AP.*bars.*clock", report)
    assert_equal_collections(alone.path, path)
  end)
end)
