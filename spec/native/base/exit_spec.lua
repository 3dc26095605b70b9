local footage = require("spec.support.footage")
local fuzz = require("spec.support.fuzz")
local support = require("spec.support")

-- Leaves the thread pool started, and a scan decoding in the background.
local BUSY = [[
  local mr, paths = require("moonreel"), {}
  mr.threads(4)
  mr.codebook.chi2(mr.random(1):matrix(600, 16))
  for index = 1, 50 do paths[index] = %q end
  scanner = mr.media.scan(paths)
  io.write(scanner:next().type)
]]

describe("a program whose threads still run", function()
  for ending, status in pairs {
    ["return"] = 0,
    ["error('failed')"] = 1,
    ["os.exit(3)"] = 3,
    ["os.exit(4, true)"] = 4,
  } do
    it("exits cleanly on " .. ending, function()
      local script = BUSY:format(footage.video(support.path("a.mp4"), { 1, 2 })) .. ending
      local output, problems, got = fuzz.confined({ "lua5.4", "-e", script }, 2048, 120)
      assert.same({ "shot", status }, { output, got }, problems)
      assert.is_nil(problems:find("Sanitizer"), problems)
    end)
  end
end)
