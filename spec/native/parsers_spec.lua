local fuzz = require("spec.support.fuzz")

describe("the parsers", function()
  it("read damaged files or refuse them in words, and survive bundles that lie", function()
    assert.equal("", fuzz.faults("parsers"))
  end)
end)
