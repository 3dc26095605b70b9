local mr = require("moonreel")

describe("the best of many scores", function()
  local COUNT, BEST = 32768, 1500
  local ids = {}
  for position = 1, COUNT do
    ids[position] = ("%05d"):format(position)
  end
  local items, random = mr.scores.items { ids = ids }, mr.random(1)

  for name, score_at in pairs {
    ["at random"] = function()
      return random:normal()
    end,
    ["when only the sampled ones are high"] = function(position)
      return random:uniform() + ((position - 1) % 1024 < 32 and 10 or 0)
    end,
    ["when most are absent or tied"] = function(position)
      return position % 3 > 0 and 0 / 0 or position % 2
    end,
  } do
    it("are those of a full sort " .. name, function()
      local values, order = {}, {}
      for position = 1, COUNT do
        values[position] = score_at(position)
        order[#order + 1] = values[position] == values[position] and position or nil
      end
      table.sort(order, function(a, b)
        return values[a] > values[b] or values[a] == values[b] and a > b
      end)
      local scores = mr.scores.dense(items, mr.matrix.new(values, "f64"):transpose())
      assert.same(table.move(order, 1, BEST, 1, {}), scores:positions(BEST):values())
    end)
  end
end)
