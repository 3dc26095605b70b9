-- Puts detectors and their scores into a collection.
local Shots = require("moonreel.concepts.shots")
local base = require("moonreel.native.base")
local runs = require("moonreel.concepts.runs")
local score = require("moonreel.concepts.score")
local tables = require("moonreel.util.tables")

---@param c moonreel.Collection
---@param concepts moonreel.ConceptReport[]
---@param detectors table As `runs.data` returns them.
---@param blocks? moonreel.ScoreBlock[] Default: it scores every shot.
return function(c, concepts, detectors, blocks)
  local used = runs.features(detectors)
  c:save_detectors {
    concepts = concepts,
    model = detectors,
    blocks = blocks or score(c, detectors, base.sequence(1, #c)),
    features = tables.map(tables.keys(used), function(fingerprint)
      return Shots.feature(c, used[fingerprint])
    end),
  }
end
