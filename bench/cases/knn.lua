-- The 1,000 nearest of up to 1,000,000 clustered vectors, one query at a time, beside faiss's exact
-- IndexFlatL2. Recall must be 0.99 or better. Neither side's preparation is timed.
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local CLUSTERS, QUERIES, COUNT, BLOCK = 200, 5, 1000, 20000

-- Unit Gaussian clusters whose centres have a deviation of 2.
local function clustered(random, centres, rows)
  local members = {}
  for row = 1, rows do
    members[row] = random:integer(CLUSTERS)
  end
  local noise = random:matrix(rows, centres:cols(), "normal")
  return require("moonreel.native.learn").blend({ centres:take(members), noise }, { 2, 1 })
end

return function(compare)
  for _, size in ipairs { { 20000, 128 }, { 1000000, 64 }, { 1000000, 512 } } do
    local random, blocks = mr.random(size[2]), {}
    local centres = random:matrix(CLUSTERS, size[2], "normal")
    for block = 1, size[1] // BLOCK do
      blocks[block] = clustered(random, centres, BLOCK)
    end
    local vectors, queries = mr.matrix.stack(blocks), clustered(random, centres, QUERIES)
    local index = mr.neighbours(vectors)
    compare {
      peer = "faiss IndexFlatL2",
      size = ("%d x %d, %d queries"):format(size[1], size[2], QUERIES),
      inputs = { vectors = vectors, queries = queries, count = COUNT },
      ours = function()
        local found = {}
        for query = 1, QUERIES do
          found[query] = index:search(queries:slice(query, query), COUNT)
        end
        return found
      end,
      agree = function(ours, theirs)
        for query, rows in ipairs(ours) do
          local exact, hits = tables.invert(theirs[query]:values()), 0
          for _, row in ipairs(rows:values()) do
            hits = hits + (exact[row - 1] and 1 or 0)
          end
          assert(hits >= 0.99 * COUNT, ("recall is only %.3f"):format(hits / COUNT))
        end
      end,
    }
  end
end
