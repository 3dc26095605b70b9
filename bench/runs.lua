-- The runs that the fusion benchmarks read: the five of CLEF eHealth 2015 if MOONREEL_DATA has
-- them, and otherwise seeded ones of the same shape. Both sides get the same unzipped files.
local files = require("moonreel.util.files")
local mr = require("moonreel")

local RUNS, TOPICS, DEPTH, CANDIDATES, RELEVANT = 5, 66, 1000, 4000, 40

local function seeded(scratch)
  local random, paths, judged = mr.random(2015), {}, {}
  for run = 1, RUNS do
    local by_topic = {}
    for topic = 1, TOPICS do
      local by_id = {}
      for index, noise in ipairs(random:matrix(CANDIDATES, 1, "normal"):values()) do
        local id = ("document%03d_%06d"):format(topic, index)
        by_id[id] = noise + (index <= RELEVANT and 1 + run / 4 or 0)
        if run == 1 and index <= RELEVANT then
          judged[#judged + 1] = topic .. " 0 " .. id .. " 1\n"
        end
      end
      by_topic[tostring(topic)] = by_id
    end
    paths[run] = ("%s/%d.run"):format(scratch, run)
    mr.write_run(paths[run], by_topic, { depth = DEPTH })
  end
  files.write(scratch .. "/qrels.txt", table.concat(judged))
  return paths, scratch .. "/qrels.txt", "5 seeded runs"
end

-- Returns the runs' paths, the path of their qrels, and what they are.
return function(scratch)
  local folder = (os.getenv("MOONREEL_DATA") or scratch) .. "/fusion-clef2015"
  if not files.kind(folder) then return seeded(scratch) end
  local paths = {}
  for index, name in ipairs(files.list(folder .. "/runs")) do
    paths[index] = ("%s/%d.run"):format(scratch, index)
    files.write(paths[index], files.read_text(folder .. "/runs/" .. name))
  end
  files.write(scratch .. "/qrels.txt", files.read_text(folder .. "/qrels.graded.txt.gz"))
  return paths, scratch .. "/qrels.txt", "5 CLEF runs"
end
