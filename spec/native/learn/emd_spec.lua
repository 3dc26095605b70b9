local base = require("moonreel.native.base")
local native = require("moonreel.native.learn")
local support = require("spec.support")

describe("the earth mover's distance", function()
  it("is the area between the distribution functions on a line", function()
    for seed = 1, 40 do
      local random, sides, steps = base.random(seed), {}, {}
      for side, sign in ipairs { 1, -1 } do
        local clusters, total = random:matrix(random:integer(9), 2), 0
        for _, cluster in ipairs(clusters:totable()) do
          total = total + cluster[1]
        end
        for _, cluster in ipairs(clusters:totable()) do
          steps[#steps + 1] = { at = cluster[2], rise = sign * cluster[1] / total }
        end
        sides[side] = clusters:values()
      end
      table.sort(steps, function(a, b)
        return a.at < b.at
      end)
      local area, height = 0, 0
      for k = 1, #steps - 1 do
        height = height + steps[k].rise
        area = area + math.abs(height) * (steps[k + 1].at - steps[k].at)
      end
      assert.near(area, native.emd(sides[1], sides[2], 1):get(1, 1), 1e-6)
    end
  end)

  it("is the cheapest matching of clusters of equal weight", function()
    local function cheapest(costs, row, taken)
      local best = costs[row] and math.huge or 0
      for col, cost in ipairs(costs[row] or {}) do
        if taken & 1 << col == 0 then
          best = math.min(best, math.sqrt(cost) + cheapest(costs, row + 1, taken | 1 << col))
        end
      end
      return best
    end
    for seed = 1, 20 do
      local points = base.random(seed):matrix(10, 5)
      local costs = native.squared_distances(points:slice(1, 5), points:slice(6)):totable()
      local distances =
        native.emd(base.beside({ base.filled(10, 1, 3), points }):reshape(2, 30), nil, 5)
      local expected = cheapest(costs, 1, 0) / 5
      support.assert_close({ 0, expected, expected, 0 }, distances, 1e-5)
    end
  end)

  it("refuses malformed signatures", function()
    support.raises("negative weight", native.emd, { -1, 0 }, nil, 1)
    support.raises("no weight above 0", native.emd, { 0, 5 }, nil, 1)
    support.raises("does not divide", native.emd, { 1, 0, 0 }, nil, 1)
    support.raises("at most 1024 clusters", native.emd, base.filled(1, 4000, 1), nil, 1)
  end)
end)
