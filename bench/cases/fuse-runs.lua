-- Five run files to one fused file, by CombSUM of range-normalised scores, beside ranx with its
-- functions already compiled. ranx writes every candidate, so we do too.
local mr = require("moonreel")
local runs = require("bench.runs")

local ALL = 5000

return function(compare, scratch)
  local paths, _, label = runs(scratch)
  local our_file, their_file = scratch .. "/ours.run", scratch .. "/theirs.run"
  compare {
    peer = "ranx",
    size = label .. ", 66 x 1000",
    inputs = { paths = paths, output = their_file },
    rounds = 3,
    ours = function()
      mr.write_run(our_file, mr.fuse(paths, { depth = ALL }), { depth = ALL })
    end,
    agree = function()
      local ours, theirs = mr.read_run(our_file), mr.read_run(their_file)
      assert(#ours.topics == #theirs.topics, "the topics differ")
      for topic, expected in pairs(theirs.scores) do
        local _, largest = (ours.scores[topic] - expected):abs():range()
        assert(#ours.scores[topic] == #expected and largest < 1e-9, topic .. " differs")
      end
    end,
  }
end
