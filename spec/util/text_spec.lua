local errors = require("moonreel.util.errors")
local format = require("moonreel.util.format")
local options = require("moonreel.util.options")
local support = require("spec.support")

describe("options", function()
  local rules = {
    limit = { "integer", default = 10, min = 1 },
    pool = { "string", choices = { "max", "mean" } },
  }

  it("fills in defaults and rejects slips", function()
    assert.same({ limit = 10 }, options.check("top", nil, rules))
    support.raises(
      "top: unknown option 'limti'; did you mean 'limit'?",
      options.check,
      "top",
      { limti = 1 },
      rules
    )
    support.raises("must be at least 1", options.check, "top", { limit = 0 }, rules)
    support.raises("of type integer, got 1.5", options.check, "top", { limit = 1.5 }, rules)
    support.raises("(known: max, mean)", options.check, "top", { pool = "sum" }, rules)
  end)

  it("suggests only what is near", function()
    assert.equal("street", errors.nearest("Stret", { "night", "street" }))
    assert.is_nil(errors.nearest("zebra", { "night", "street" }))
  end)
end)

describe("format", function()
  it("encodes base64 as RFC 4648's examples do", function()
    for plain, encoded in pairs { [""] = "", f = "Zg==", fo = "Zm8=", foobar = "Zm9vYmFy" } do
      assert.equal(encoded, format.base64(plain))
    end
  end)

  it("writes counts, times and tables", function()
    assert.equal("1,234,567 shots", format.count(1234567, "shot"))
    assert.equal("1:01:00.0", format.time(3659.97))
    assert.equal("id   AP\na?  0.5", format.table { { "id", "AP" }, { "a\27", 0.5 } })
  end)
end)
