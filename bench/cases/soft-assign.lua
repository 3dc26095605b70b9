-- Dense RootSIFT and OpponentSIFT of generated frames against 4,096 words. Ours computes distances,
-- soft weights, the pyramid and the stored bytes. faiss (IndexFlatL2) only finds each descriptor's
-- nearest word, from floats that are ready and an index that is built.
local frames = require("bench.frames")
local mr = require("moonreel")

return function(compare)
  for _, descriptor in ipairs { "sift", "opponent-sift" } do
    local data = mr.codebook.learn(frames.sample(descriptor, 40000))
    local book = mr.codebook.open(data)
    for _, count in ipairs { 1, 8 } do
      local descriptors, points = frames.describe(descriptor, 12, 11 + count)
      local all = mr.matrix.stack(descriptors)
      compare {
        peer = "faiss IndexFlatL2, hard assignment",
        size = ("%d x %d dimensions"):format(all:rows(), all:cols()),
        inputs = { words = data.words, descriptors = all },
        ours = function()
          return book:encode(descriptors, points)
        end,
        agree = function(histograms, their_distances)
          assert(histograms:rows() == count and histograms:cols() == 8 * 4096)
          local _, distances = book:nearest(all)
          -- Floats hold these integers exactly, so even the peer does not round.
          assert(distances:bytes() == their_distances:bytes(), "the nearest distances differ")
        end,
      }
    end
  end
end
