local fuzz = require("spec.support.fuzz")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local support = require("spec.support")

describe("the public API", function()
  it("answers a wrong argument or option in words, never with an error from inside", function()
    assert.equal("", fuzz.faults("api"))
  end)

  it("says what it got", function()
    local c, s = invented.collection(1, 2), mr.scores.from_table { a = 1 }
    support.raises("search is a method: write c:search(...), with a colon", c.search, "a dog")
    support.raises("the collection must be of type Collection, got Scores", mr.sheet, s, c)
    support.raises("must be of type Scores[], got 2 as item 2", mr.scores.sum, { s, 2 })
    support.raises("got a table that is not a list", mr.eval.holm, { a = 0.5 })
  end)

  it("takes no empty path, which an unset variable gives, for the root folder", function()
    support.raises("the path must be of type path, got an empty string", mr.open, "")
  end)

  it("refuses a kernel that is not symmetric, on which LIBSVM would circle", function()
    local kernel, labels = mr.random(1):matrix(6, 6), { 1, -1, 1, -1, 1, -1 }
    support.raises("not symmetric", mr.learn.fit, kernel, labels, { kernel = "precomputed" })
  end)
end)
