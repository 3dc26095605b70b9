-- A collection of a million invented shots. Its feature "x" has overlapping Gaussian classes, and
-- shot N is of class N % CLASSES.
local invented = require("spec.support.invented")
local mr = require("moonreel")
local native = require("moonreel.native.learn")

local million = { SHOTS = 1000000, DIMS = 256, CLASSES = 200 }

local SHOTS_A_VIDEO, BLOCK = 200, 20000

function million.clustered(dims)
  local random, class_of, blocks = mr.random(dims), {}, {}
  for position = 1, BLOCK do
    class_of[position] = position % million.CLASSES + 1
  end
  local centres = random:matrix(million.CLASSES, dims, "normal"):take(class_of)
  for block = 1, million.SHOTS // BLOCK do
    blocks[block] = native.blend({ centres, random:matrix(BLOCK, dims, "normal") }, { 0.5, 1 })
    collectgarbage()
  end
  return mr.matrix.stack(blocks)
end

-- Returns the collection and the rows of its feature.
function million.collection(path)
  local c = invented.collection(million.SHOTS // SHOTS_A_VIDEO, SHOTS_A_VIDEO, path)
  local vectors = million.clustered(million.DIMS)
  collectgarbage()
  c:import_feature("x", vectors)
  return c, vectors
end

return million
