-- Collections whose shots are catalogue rows with imported features, so that no video is decoded.
local base = require("moonreel.native.base")
local mr = require("moonreel")
local support = require("spec.support")

local judged = {}

judged.NAMES = { "boat", "cat", "dog" }

-- `videos` files named /clips/N/clip.mp4, each of `shots` shots of ten seconds.
function judged.catalogue(videos, shots)
  local c = mr.open(support.path("judged.reel"), { create = true })
  c:change(function()
    for video = 1, videos do
      local path = ("/clips/%d/clip.mp4"):format(video)
      local insert = "INSERT INTO videos (path, state, kind, duration) VALUES (?, ?, ?, ?)"
      c.db:run(insert, path, "indexed", "video", 10 * shots)
      for shot = 1, shots do
        local query = "INSERT INTO shots (id, video, number, start, stop) VALUES (?, ?, ?, ?, ?)"
        c.db:run(query, ("shot%d_%d"):format(video, shot), video, shot, 10 * shot - 10, 10 * shot)
      end
    end
    c:shots_changed()
  end)
  return c
end

-- The number of a video's concept.
function judged.class(video)
  return (video - 1) % #judged.NAMES + 1
end

-- Imports unit noise, with `signal` added in the column of each shot's class.
function judged.feature(c, name, signal, has)
  local random, rows, ids = base.random(#name + name:byte()), {}, {}
  for shot in c:shots() do
    local row = random:matrix(1, 6, "normal"):row(1)
    row[judged.class(shot.video)] = row[judged.class(shot.video)] + signal
    if not has or has(shot) then
      rows[#rows + 1], ids[#ids + 1] = row, shot.id
    end
  end
  return c:import_feature(name, base.matrix(rows), { ids = ids })
end

-- Rows of labels for the first videos; those after `trained` are test rows.
function judged.labels(videos, trained)
  local rows = {}
  for video = 1, videos do
    rows[video] = { file = video .. "/clip.mp4", label = judged.NAMES[judged.class(video)] }
    rows[video].split = trained and (video > trained and "test" or "train")
  end
  return rows
end

-- 36 videos of two shots, with a feature "good".
function judged.collection(signal)
  local c = judged.catalogue(36, 2)
  judged.feature(c, "good", signal or 4)
  return c
end

-- Every shot's probability of a concept, by position; NaN is absent.
function judged.scores(c, name)
  return c:concept(name):column():values()
end

return judged
