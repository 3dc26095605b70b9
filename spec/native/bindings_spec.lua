local fuzz = require("spec.support.fuzz")

describe("every function and method of every C module", function()
  it("answers or raises on wrong types, shapes, NaN, huge values and closed handles", function()
    assert.equal("", fuzz.faults("bindings"))
  end)
end)
