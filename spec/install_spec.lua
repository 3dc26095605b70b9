local footage = require("spec.support.footage")
local support = require("spec.support")

-- Without this checkout's Lua paths.
local function run_in(folder, ...)
  local output, problems, status = support.execute {
    "env",
    "--chdir=" .. folder,
    "--unset=LUA_PATH_5_4",
    "--unset=LUA_CPATH_5_4",
    ...,
  }
  assert(status == 0, output .. problems)
  return output
end

describe("the rock #install", function()
  it(
    "builds from a git URL without nvcc, packs, installs and does the main job elsewhere",
    function()
      local work, install = support.path(), support.root .. "/scripts/install"
      run_in(
        work,
        "NVCC=",
        install,
        "git+file://" .. support.root,
        "--pack-binary-rock",
        "--tree",
        "unused"
      )
      local rock = run_in(work, "ls"):match("%S+%.rock")
      run_in(work, install, rock, "--tree", work .. "/tree")

      local videos, labels = support.path(), { "file,label,start,end" }
      for video = 1, 4 do
        footage.video(("%s/%d.mp4"):format(videos, video), { 1, 2, 2 + video })
        labels[video + 1] = video < 4 and ("%d.mp4,clock,0,1\n%d.mp4,bars,1,2"):format(video, video)
          or nil
      end
      local moonreel = work .. "/tree/bin/moonreel"
      run_in(work, moonreel, "index", "c.reel", videos, "--preset", "fast")
      run_in(
        work,
        moonreel,
        "learn",
        "c.reel",
        support.write("labels.csv", table.concat(labels, "\n"))
      )
      local run =
        run_in(work, moonreel, "search", "c.reel", "--concept", "bars", "--format", "trec")
      local judged = run:match("^%S+") .. " 0 shot4_2 1\n"
      local figures = run_in(
        work,
        moonreel,
        "eval",
        "-m",
        "recall.5",
        support.write("qrels", judged),
        support.write("run", run)
      )
      assert.matches("recall_5%s+all%s+1.0000", figures)
    end
  )
end)
