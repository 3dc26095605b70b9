local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")

local function squared_distance(a, b)
  local sum = 0
  for index, value in ipairs(a) do
    sum = sum + (value - b[index]) ^ 2
  end
  return sum
end

local function nearest_by_brute_force(vectors, query, count)
  local rows, distances = {}, {}
  for row = 1, vectors:rows() do
    rows[row], distances[row] = row, squared_distance(vectors:row(row), query)
  end
  table.sort(rows, function(a, b)
    return distances[a] < distances[b]
  end)
  return table.move(rows, 1, count, 1, {})
end

describe("nearest neighbours", function()
  it("are those of a full comparison, with every kernel variant", function()
    local random = mr.random(3)
    local vectors, query = random:matrix(3001, 37, "normal"), random:matrix(1, 37, "normal")
    local expected = nearest_by_brute_force(vectors, query:row(1), 20)
    support.each_variant(function()
      assert.same(expected, mr.neighbours(vectors):search(query, 20):values())
    end)
  end)
end)

describe("search by example", function()
  it("puts the same scene first, from a shot, an image file or a clip", function()
    local c, folder = footage.collection()
    local image =
      support.write("bars.png", mr.media.png(mr.media.frame(folder .. "/a.mp4", { time = 1.5 })))
    assert.equal("shot1_2", c:like(image):ranking(1)[1].id)
    assert.equal(
      "shot1_2",
      c:like({ file = folder .. "/a.mp4", start = 1.2, stop = 1.8 }):ranking(1)[1].id
    )
    local ranking = c:like("shot1_1"):ranking(2)
    assert.same(
      { shot1_1 = true, shot2_3 = true },
      { [ranking[1].id] = true, [ranking[2].id] = true }
    )
  end)

  it("ranks the head of a large collection as a full comparison does", function()
    local c, lines = mr.open(support.path("c.reel"), { create = true }), {}
    for shot = 1, 2500 do
      lines[shot] = ("%d %d"):format(shot, shot)
    end
    c:import_shots(support.write("1.msb", table.concat(lines, "\n")), { fps = 1 })
    local vectors = mr.random(4):matrix(2500, 24, "normal")
    c:import_feature("random", vectors)
    local found = c:like("shot1_7", { depth = 10 })
    assert.is_true(#found < 2500)
    assert.same(nearest_by_brute_force(vectors, vectors:row(7), 10), found:positions(10):values())
  end)

  it("names a shot or feature that does not exist", function()
    local c = footage.collection()
    support.raises("shot9_9", c.like, c, "shot9_9")
    support.raises("did you mean 'tiny'", c.like, c, "shot1_1", { feature = "tniy" })
  end)
end)
