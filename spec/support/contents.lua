-- All that a user can get out of a collection, as plain data that `assert.same` compares.
local base = require("moonreel.native.base")
local open = require("moonreel.open")

return function(path)
  local c <close> = open(path)
  local contents = { shots = {}, features = {}, concepts = {} }
  for shot in c:shots() do
    shot.serial, shot.thumbnail = nil, base.digest(c:thumbnail(shot.id) or "")
    contents.shots[shot.position] = shot
  end
  for _, feature in ipairs(c:features()) do
    local rows, positions = {}, {}
    for values, owners in feature:blocks() do
      rows[#rows + 1], positions[#positions + 1] = values:bytes(), owners:bytes()
    end
    contents.features[feature.name] = {
      fingerprint = feature.fingerprint,
      rows = base.digest(table.concat(rows) .. table.concat(positions)),
      compact = #rows > 0 and base.digest(base.stack(feature:compact().blocks)),
    }
  end
  for _, concept in ipairs(c:concepts()) do
    contents.concepts[concept.name] = c:concept(concept.name):column():values()
  end
  contents.said = require("moonreel.util.tables").map(contents.shots, function(shot)
    return c:said(shot.id)
  end)
  return contents
end
