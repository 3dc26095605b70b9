local mr = require("moonreel")
local support = require("spec.support")

describe("moonreel export scores", function()
  it(
    "writes floats of any size so that they read back exactly, and absent ones as empty cells",
    function()
      local random, ranges, rows = mr.random(5), {}, {}
      for shot = 1, 1500 do
        ranges[shot] = ("%d %d"):format(shot, shot)
        rows[shot] =
          { random:normal() * 10 ^ (random:integer(30) - 15), shot % 2 == 0 and 0 / 0 or shot - 1 }
      end
      local reference, scores =
        support.write("1.msb", table.concat(ranges, "\n")), mr.matrix.new(rows)
      local c, copy =
        mr.open(support.path("a"), { create = true }), mr.open(support.path("b"), { create = true })
      c:import_shots(reference, { fps = 1 })
      c:import_scores(scores, { concepts = { "any", "odd" }, raw = true })
      local text = support.moonreel("export", c.path, "scores")
      assert.matches("^shot,file,any,odd\nshot1_1,1,[^,]+,0\nshot1_2,1,[^,]+,\n", text)
      copy:import_shots(reference, { fps = 1 })
      copy:import_scores(support.write("scores.csv", text), { raw = true })
      assert.same(scores:columns({ 1 }):values(), copy:concept("any"):column():values())
      assert.same(c:concept("odd"):totable(), copy:concept("odd"):totable())
    end
  )
end)
