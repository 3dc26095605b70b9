local footage = require("spec.support.footage")
local mr = require("moonreel")
local support = require("spec.support")

local function piped(input, ...)
  local path = support.write("input", input)
  local program = support.root .. "/scripts/moonreel"
  return support.execute { "sh", "-c", 'exec "$@" <"$0"', path, program, ... }
end

describe("the REPL on a pipe", function()
  it("prints values, keeps locals and goes on after an error", function()
    local output, problems, status = piped(
      "local x = 2\nlocal function f()\nreturn x, nil end\nmr.fuze\nf()\n{ 1, a = {} }\n",
      "repl"
    )
    assert.equal("2\tnil\n{ 1, a = {} }\n", output)
    assert.matches("did you mean 'fuse'", problems)
    assert.equal(1, status)
  end)

  it("is embedded with one call, and leaves the host's globals alone", function()
    local host = [[local left = require("moonreel").repl { variables = { given = 20 } }
      print(left.made, made)]]
    assert.equal("21\tnil\n", (piped("made = given + 1\n", "run", support.write("host.lua", host))))
  end)

  it("draws thumbnails by each protocol, or writes a sheet", function()
    local c = footage.collection()
    local function shown(as)
      return (piped(("show(c:like 'shot1_1', { top = 2, as = %q })"):format(as), "repl", c.path))
    end
    assert.matches("^\27_Ga=T,f=100,q=2,c=40,m=%d;iVBORw0KGgo.*\27\\\n1 shot", shown("kitty"))
    assert.matches("^\27%]1337;File=inline=1;size=%d+;width=40:iVBORw0KGgo", shown("iterm2"))
    assert.matches('^\27P0;1q"1;1;400;133#', shown("sixel"))
    local sheet = mr.show(c:like("shot1_1"), { file = support.path("sheet.html") })
    assert.matches("data:image/jpeg", support.read(sheet))
    support.raises("belong to no collection", mr.show, mr.scores.from_table { a = 1 })
  end)
end)
