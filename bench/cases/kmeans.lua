-- k-means of dense descriptors of generated frames, against faiss's Kmeans with 10 iterations, by
-- which it has nearly settled (its default is 25). Ours runs its default, and its distortion may be
-- at most 1% above faiss's. Ours also holds descriptors out and measures the soft-assignment width.
local frames = require("bench.frames")
local mr = require("moonreel")

local SIZES = {
  { "sift", rows = 20000, words = 512 },
  { "sift", rows = 100000, words = 4096, rounds = 1 },
  { "opponent-sift", rows = 40000, words = 4096, rounds = 1 },
}

return function(compare)
  for _, size in ipairs(SIZES) do
    local rows = frames.sample(size[1], size.rows)
    compare {
      peer = "faiss Kmeans",
      size = ("%d x %d, %d words"):format(size.rows, rows:cols(), size.words),
      rounds = size.rounds,
      inputs = { rows = rows, words = size.words, iterations = 10 },
      ours = function()
        return mr.codebook.learn(rows, { words = size.words })
      end,
      agree = function(data, their_distortion)
        local _, distances = mr.codebook.open(data):nearest(rows)
        local distortion = 0
        for _, distance in ipairs(distances:values()) do
          distortion = distortion + distance / size.rows
        end
        local ratio = distortion / their_distortion
        assert(ratio <= 1.01, ("our distortion is %.4f times faiss's"):format(ratio))
      end,
    }
  end
end
