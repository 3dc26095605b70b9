local files = require("moonreel.util.files")
local footage = require("spec.support.footage")
local support = require("spec.support")

describe("the demo", function()
  it("says that its footage is generated, finds it, and writes a contact sheet", function()
    local demo = require("spec.support.demo")
    assert.matches("This footage is generated", demo.output)
    assert.is_true(tonumber(demo.output:match("\ndetectors%s+([%d.]+)")) > 0.6)
    assert.equal(24, select(2, support.read(demo.folder .. "/sheet.html"):gsub("<img ", "")))
  end)

  it("searches a user's own videos by example, past a bad file", function()
    local videos, work = footage.folder(), support.path()
    files.write(videos .. "/broken.mp4", "not a video")
    local output, problems, status =
      support.execute { "env", "MOONREEL_DEMO=" .. work, "scripts/demo", videos }
    assert.equal(0, status, problems)
    assert.matches("broken.mp4", problems)
    assert.matches("<img ", support.read(output:match("contact sheet is (%S+%.html)")))
  end)
end)

describe("the example", function()
  for _, name in ipairs(files.list("examples")) do
    if name:find("%.lua$") then
      it(name .. " runs", function()
        local output, problems, status =
          support.moonreel("run", "examples/" .. name, require("spec.support.demo").folder)
        assert.equal(0, status, problems)
        assert.matches("%S", output)
      end)
    end
  end
end)
