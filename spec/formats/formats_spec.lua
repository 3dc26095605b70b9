-- Each folder here was written by the release that introduced its format. Never make one again:
-- every later release has to open it whole.
local contents = require("spec.support.contents")
local faults = require("spec.support.faults")
local footage = require("spec.support.footage")
local json = require("dkjson")
local mr = require("moonreel")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("format 1", function()
  local folder = "spec/formats/format-1"

  it("opens with all that it held", function()
    local path = faults.copy(folder .. "/c.reel")
    local stored = json.decode(support.read(folder .. "/contents.json"))
    assert.same(stored, (json.decode(json.encode(contents(path)))))
    local c <close> = mr.open(path)
    assert.same({}, c:check().damaged)
    assert.equal("shot1_2", c:transcript("bars"):ranking(1)[1].id)
    local marked = tables.pluck(c:session():thread("marked").shots, "id")
    assert.same({ "shot1_2", "shot3_2" }, tables.keys(tables.invert(marked)))
  end)

  it("has detectors, a lexicon and codebooks that serve new videos", function()
    local video = footage.video(support.path("new.mp4"), { 1, 2 })
    local old <close> = mr.open(faults.copy(folder .. "/c.reel"))
    old:index(video)
    assert.is_true(old:concept("bars"):get("shot5_2") > old:concept("bars"):get("shot5_1"))

    local new <close> = mr.open(support.path("new.reel"), { create = true })
    new:index(video, { codebooks = folder .. "/codebooks" })
    new:import_lexicon(folder .. "/lexicon")
    assert.equal(old:feature("tiny").fingerprint, new:feature("tiny").fingerprint)
    assert.near(old:concept("bars"):get("shot5_2"), new:concept("bars"):get("shot1_2"), 1e-5)
  end)
end)
