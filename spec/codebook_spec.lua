local mr = require("moonreel")
local reference = require("spec.native.codebook.reference")
local support = require("spec.support")

describe("mr.codebook", function()
  local random = mr.random(1)
  local descriptors = reference.descriptors.unsigned(random, 200, 12)
  local points = random:matrix(200, 2)

  it("learns at most a word for every four descriptors, the same for one seed", function()
    local data = mr.codebook.learn(descriptors)
    assert.equal(50, #mr.codebook.open(data))
    assert.equal(data.words:bytes(), mr.codebook.learn(descriptors).words:bytes())
    assert.not_equal(data.words:bytes(), mr.codebook.learn(descriptors, { seed = 2 }).words:bytes())
  end)

  it("counts nearest words when it assigns hard", function()
    local book = mr.codebook.open(mr.codebook.learn(descriptors, { words = 5 }))
    local expected = { 0, 0, 0, 0, 0 }
    for _, word in ipairs(book:nearest(descriptors):values()) do
      expected[word] = expected[word] + 1 / 200
    end
    local opts = { assignment = "hard", pyramid = { { 1, 1 } }, type = "f32" }
    support.assert_close(expected, book:encode({ descriptors }, { points }, opts), 1e-6)
  end)

  it("stores eight cells at a byte a bin by default", function()
    local book = mr.codebook.open(mr.codebook.learn(descriptors, { words = 5 }))
    local histograms = book:encode({ descriptors }, { points })
    assert.same({ "root8", 40 }, { histograms:type(), histograms:cols() })
  end)

  it("says what is wrong with its arguments", function()
    support.raises("must be of type Matrix", mr.codebook.learn, {})
    support.raises("no descriptors", mr.codebook.learn, mr.matrix.filled(0, 4, 0, "u8"))
    support.raises("'words'", mr.codebook.learn, descriptors, { wrods = 3 })
    support.raises("sigma", mr.codebook.open, { words = descriptors })
  end)
end)
