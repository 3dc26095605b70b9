-- Seeded data for the benchmarks of learners.
local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")

local learning = {}

local HIDDEN = 12

-- Rows and labels that both derive, with noise, from 12 hidden causes. About one example in six is
-- a positive of each concept. Every `seed` has the same concepts; each `view` sees them otherwise.
function learning.data(count, dims, concepts, seed, view)
  local world, random = base.random(0), base.random(seed)
  local hidden = random:matrix(count, HIDDEN, "normal")
  local evidence = native.product(hidden, world:matrix(HIDDEN, concepts, "normal"))
  evidence = native.blend({ evidence, random:matrix(count, concepts, "normal") }, { 1, 1 })
  local labels = evidence:totable()
  for _, row in ipairs(labels) do
    for c, value in ipairs(row) do
      row[c] = value > 3.5 and 1 or -1
    end
  end
  local signal = native.product(hidden, base.random(0, view or 1):matrix(HIDDEN, dims, "normal"))
  local noise = base.random(seed, view or 1):matrix(count, dims, "normal")
  return native.blend({ signal, noise }, { 1, 2 + (view or 1) }), base.matrix(labels, "i8")
end

function learning.assert_close(ours, theirs, tolerance)
  local expected = theirs:values()
  assert(#expected == ours:rows() * ours:cols(), "the results differ in size")
  for index, value in ipairs(ours:values()) do
    local difference = math.abs(value - expected[index])
    assert(difference <= tolerance, ("value %d differs by %g"):format(index, difference))
  end
end

-- The factor by which mr.learn scales a feature's squared distances.
function learning.gamma(rows)
  local examples = require("moonreel.learn").examples(rows)
  return examples:scale(examples.features[1])
end

-- The bootstrap counts of RS-Bag's first base model.
function learning.draws(rows, labels, opts)
  local features = require("moonreel.learn").examples(rows).features
  local checked = require("moonreel.learn.training").options("fit", opts)
  local bag = require("moonreel.learn.rsbag").plan(features, checked)[1]
  return native.rsbag_draw(labels, checked.samples, bag.seed)
end

return learning
